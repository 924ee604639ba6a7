# <<stamp>>. Do not edit: generate it again.
<% if attached %>
# A branch beside your pipeline. It reads your records, and leaves them as they are.
# Each `if false` widens a variable's type, so that the VRL also compiles under schema.enabled.
<% else %>

data_dir: <<scalar(state_dir)>>
<% endif %>
<% if not (attached and via_plugin) %>

sources:
<% endif %>
<% if not attached %>
  denylog_files:
    type: file
    include:
<% for glob in paths %>
      - <<scalar(glob)>>
<% endfor %>
    read_from: <<"beginning" if from_start else "end">>
    # Vector drops a longer line whole. Of a shorter one, the start counts.
    max_line_bytes: <<64 * 1024 * 1024>>
<% endif %>
<% include "forwarding.yaml" if via_plugin else "counting.yaml" %>
