<% if config.in_labels(settings) %>
# <<stamp>>. Generate it again rather than edit it.
# Include this in your label's `config`, and fluent.yaml at the top level.

<% endif %>
# It only looks: every record goes on as it came.
- filter:
    $type: denylog
    $tag: <<config.in_yaml(config.tag_pattern(settings))>>
<% for name, value in config.filter_parameters(settings).items() %>
    <<name>>: <<config.in_yaml(value)>>
<% endfor %>
