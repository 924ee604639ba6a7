<% if settings.attached %>
# It only looks: every record goes on as it came.
<% endif %>
<filter <<quote(config.tag_pattern(settings))>>>
  @type denylog
<% if settings.attached %>
  fields <<quote(config.message_fields(settings))>>
<% endif %>
<% if settings.kubernetes and not settings.select %>
  keep_under <<config.POD_LABELS>>
<% endif %>
<% if config.selection(settings) %>
  keep [
  <% for alternative in config.selection(settings) %>
    <<quote(alternative)>><<"" if loop.last else ",">>
  <% endfor %>
  ]
<% endif %>
<% if config.labels(settings) %>
  labels <<quote(config.labels(settings))>>
<% endif %>
<% if config.extras(settings) %>
  extras <<quote(config.extras(settings))>>
<% endif %>
</filter>
