<% if settings.attached %>
# It only looks: every record goes on as it came.
<% endif %>
<filter <<quote(config.tag_pattern(settings))>>>
  @type denylog
<% for name, value in config.filter_parameters(settings).items() %>
<% if name == "keep" %>
  keep [
    <<map(quote, value) | join(",\n    ")>>
  ]
<% else %>
  <<name>> <<quote(value)>>
<% endif %>
<% endfor %>
</filter>
