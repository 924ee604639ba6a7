<% macro filter(name, inputs, condition) %>
<<name>>:
    type: filter
    inputs: [<<inputs>>]
    condition: |
      <<condition | indent(6)>>
<% endmacro %>

<% macro remap(name, inputs, source) %>
<<name>>:
    type: remap
    inputs: [<<inputs>>]
    drop_on_error: true
    source: |
      <<source | indent(6)>>
<% endmacro %>

<% macro throttle(name, inputs, exclude="", key="") %>
<<name>>:
    type: throttle
    inputs: [<<inputs>>]
    threshold: 30
    window_secs: 60
<% if key %>
    key_field: "{{ <<key>> }}"
<% endif %>
<% if exclude %>
    exclude: |
      <<exclude | indent(6)>>
<% endif %>
<% endmacro %>

<% macro to_metrics(name, inputs) %>
<<name>>:
    type: log_to_metric
    inputs: [<<inputs>>]
    all_metrics: true
    metrics: []
<% endmacro %>

<% macro cap(name, inputs, limit, action="drop_tag") %>
<<name>>:
    type: tag_cardinality_limit
    inputs: [<<inputs>>]
    mode: exact
    value_limit: <<limit>>
    limit_exceeded_action: <<action>>
<% endmacro %>
