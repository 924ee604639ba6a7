# With --via plugin an agent sends the sidecar only the records that hold one of these stems.
format: 1
system: kafka

broad_words: [uth, ailed, enied, ermi, orbid]
