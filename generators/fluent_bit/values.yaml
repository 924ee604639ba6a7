# <<stamp>>. Do not edit.
# Values for the chart fluent/fluent-bit, to give after your own. They set only keys of maps, which
# Helm merges, so your pipeline and your lists stay as they are.
config:
  upstream:
    # The chart has no value that appends to fluent-bit.conf. It prints this map's first key right
    # after that file, so the key's first line becomes the file's last, and its second names a file.
    "  @INCLUDE denylog.conf\n  denylog.conf": |
<<classic>>
  extraFiles:
    # If your main config is YAML, add this file to its `includes`.
    denylog.yaml: |
<<yaml>>
    denylog.lua: |
<<script>>
