# With --via plugin an agent sends the sidecar only the records that hold one of these stems.
# They are wider than today's wordings, so that rules can change while the agent stays as it is.
format: 1
system: pulsar

broad_words:
  - uth
  - ailed
  - enied
  - llowed
  - ermi
  - orbid
  - '401'
  - '403'
  - uper
  - 'Role '
  - efresh
  - evalid
  - llegal
  - equired
  - arget broker
  - t exception
