# <<stamp>>. Do not edit: generate it again.
# Values for the chart vector/vector. They hold no list, so Helm adds them to yours and replaces
# nothing. The chart opens the exporter's port by itself.

customConfig:
  <<config | trim | indent(2)>>
