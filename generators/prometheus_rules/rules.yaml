<% set headline = "cluster_role:denylog_refusals:rate5m" %>
<% set http = "cluster:denylog_http_refusals:rate5m" %>
<% set who = q.by("request", "system", "role") %>
<% set agent = ("job", "instance") + q.scope %>
<% set has_role = "role" in who %>
<% set role = 'Role {{ printf "%q" $labels.role }}' if has_role else "A client" %>
<% set where = "{{ with $labels.cluster }} in {{ . }}{{ end }}" %>
<% set count = '{{ printf "%.0f" $value }}' %>
<% macro about(alert, severity, summary) %>
labels:
  severity: <<severity>>
annotations:
  summary: >-
    <<summary>>
<% for name, text in runbook(alert).items() %>
  <<name>>: |-
    <<text | indent(4)>>
<% endfor %>
<% endmacro %>
<% macro alert(name, severity, summary, wait="") %>
- alert: <<name>>
  expr: |-
    <<caller() | trim | indent(4)>>
<% if wait %>
  for: <<wait>>
<% endif %>
  <<about(name, severity, summary) | trim | indent(2)>>
<% endmacro %>
<% macro group(name) %>
- name: <<name>>
  rules:
    <<caller() | trim | indent(4)>>
<% endmacro %>
# A series is born at 1, which increase() and rate() do not see. So each sum below takes increase()
# only across an agent's restart, else the difference from before the window, else the whole value.
groups:
<% filter indent(2, first=true) %>
<% call group("denylog.refusals") %>
# Refusals a second: Pulsar's refused requests, and Kafka's denied permissions.
- record: <<headline>>
  expr: |-
    (
      <<q.refusals("5m", who) | indent(6)>>
    ) / 300

<% call alert("DenylogSustainedRefusals", "critical", role ~ " has been refused for 15 minutes" ~ where ~ ".", "15m") %>
<<headline>> > 0
<% endcall %>
<% if q.has_http_refusals %>

# HTTP requests a second that the broker refused to callers who had logged in.
- record: <<http>>
  expr: |-
    (
      <<q.http_refusals("5m", q.by("http", "system")) | indent(6)>>
    ) / 300

<% call alert("DenylogSustainedHttpRefusals", "warning", "HTTP requests have been refused for 15 minutes" ~ where ~ ".", "15m") %>
<<http>> > 0
<% endcall %>
<% endif %>
<% if has_role %>

# The counters speak for a running agent, and the recorded rate for those that have gone.
<% call alert("DenylogRoleFirstRefused", "warning", role ~ " was refused for the first time" ~ where ~ ".") %>
max_over_time(<<headline>>{role!="<<other>>"}[15m]) > 0
unless max_over_time(<<headline>>[7d] offset 15m) > 0
<% for series in q.refusal_series() %>
unless sum by (<<who | join(", ")>>) (<<series>> offset 15m) > 0
<% endfor %>
<% endcall %>
<% endif %>
<% if q.has("permission", "role", "resource") %>

<% call alert("DenylogProbing", "critical", role ~ " was refused on " ~ count ~ " resources in 5 minutes" ~ where ~ ".") %>
count by (<<who | join(", ")>>) (
  <<q.rise(q.series("permission"), "5m", who + ("resource",)) | indent(2)>> > 0
) >= <<probing>>
<% endcall %>
<% endif %>
<% if q.has("login") %>

<% call alert("DenylogFailedLogins", "warning", count ~ " logins failed in 5 minutes" ~ where ~ ".") %>
<<q.rise(q.series("login"), "5m", q.by("login", "system"))>> >= 20
<% endcall %>
<% endif %>
<% if q.has("proxy") %>

<% call alert("DenylogProxyErrors", "warning", "The proxy failed " ~ count ~ " times in 5 minutes" ~ where ~ ".", "2m") %>
<<q.rise(q.series("proxy"), "5m", q.by("proxy", "system"))>> >= 5
<% endcall %>
<% endif %>
<% endcall %>

# While one of these fires, the counters above may be too low.
<% call group("denylog.health") %>
<% call alert("DenylogUnrecognizedLines", "warning", "Lines that read like refusals match no rule" ~ where ~ ".") %>
<<q.rise(q.series("unrecognized"), "30m", q.by("unrecognized", "system"))>> > 0
<% endcall %>

# Stack traces fit no layout either, so it fires only while nothing at all can be read.
<% set unreadable = q.series("sampled", 'result!="ok"') %>
<% set readable = q.series("sampled", 'result="ok"') %>
<% call alert("DenylogUnreadableInput", "warning", "The agent {{ $labels.instance }} cannot read its input" ~ where ~ ".", "10m") %>
(
  <<q.rise(unreadable, "30m", agent) | indent(2)>> >= 10
  unless
  <<q.rise(readable, "30m", agent) | indent(2)>> > 0
)
or (
  sum by (<<agent | join(", ")>>) (<<unreadable>>) >= 10
  unless sum by (<<agent | join(", ")>>) (<<readable>>) > 0
)
<% endcall %>

# Over all of a cluster's agents, since a broker may move from one to another.
<% call alert("DenylogNoInput", "warning", "No log lines reach the counters" ~ where ~ ".", "15m") %>
(count(<<pack_info>>) unless sum({__name__=~"denylog_.+_total"}) > 0)
or (
  sum by (<<q.scope | join(", ")>>) (<<q.series("sampled")>>) > 0
  unless
  <<q.rise(q.series("sampled"), "3h", q.scope) | indent(2)>> > 0
)
<% endcall %>

<% call alert("DenylogNotScraped", "warning", "Prometheus gets no counters from {{ or $labels.instance \"any agent\" }}.", "10m") %>
absent({__name__=~"denylog_.+"})
or (max by (job, instance) (up) == 0 and on (job, instance) last_over_time(<<pack_info>>[1d]))
<% endcall %>
<% if q.folded_series() %>

<% call alert("DenylogSeriesCapReached", "warning", "{{ $labels.counter }} is counting new label sets as " ~ other ~ where ~ ".") %>
<% for name, series in q.folded_series().items() %>
<<"" if loop.first else "or ">>label_replace(
  <<q.rise(series, "30m", q.by("permission", "system")) | indent(2)>> > 0,
  "counter", "<<name>>", "", ""
)
<% endfor %>
<% endcall %>
<% endif %>
<% endcall %>
<% endfilter %>
