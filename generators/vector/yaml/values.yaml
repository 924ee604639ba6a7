# <<stamp>>. Do not edit: generate it again.
# Values for the chart vector/vector. Helm merges them into your customConfig, and replaces nothing.
# Each `if false` widens a variable's type, so that the VRL also compiles under schema.enabled.

customConfig:
  <<config | trim | indent(2)>>
