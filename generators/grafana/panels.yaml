<# Rows of panels. Each row shares the dashboard's width evenly. #>
<% set all = "$__range" %>
<% set bar = "$__interval" %>
<% macro panel(type, title, about, legend=(), bad="") %>
  - type: <<type>>
    title: <<title>>
    description: >-
      <<about>>
    labels: [<<legend | join(", ")>>]
    bad: "<<bad>>"
    query: |-
      <<caller() | trim | indent(6)>>
<% endmacro %>
<% macro total(kind, title, about, bad="") %>
<% if q.has(kind) %>
<% call panel("stat", title, about, bad=bad) %>
<<q.rise(q.series(kind), all)>> or vector(0)
<% endcall %>
<% endif %>
<% endmacro %>
<% macro bars(kind, title, about, wanted) %>
<% if q.has(kind) %>
<% set by = q.own(kind, *wanted) %>
<% call panel("timeseries", title, about, by) %>
<<q.rise(q.series(kind), bar, by)>>
<% endcall %>
<% endif %>
<% endmacro %>
<% macro top(kind, title, about) %>
<% if q.has(kind) %>
<% set by = q.scope + q.labels(kind) %>
<% call panel("table", title, about, by) %>
topk(25, <<q.rise(q.series(kind), all, by)>> > 0)
<% endcall %>
<% endif %>
<% endmacro %>
<% set who = q.own("request", "system", "role") %>
Overview:
<% call panel("stat", "Refusals", "Pulsar's refused requests plus Kafka's denied permissions, in the time range.") %>
sum(<<q.refusals(all, who)>>) or vector(0)
<% endcall %>
<% if "role" in who %>
<% call panel("stat", "Roles refused", "Roles and Kafka principals with a refusal in the time range.") %>
count((<<q.refusals(all, who)>>) > 0) or vector(0)
<% endcall %>
<% endif %>
<<total("login", "Failed logins", "On any protocol, at brokers and proxies.")>>
<<total("revocation", "Clients cut off", "Their grant was removed while they were connected.")>>
<<total("proxy", "Proxy errors", "Failures of Pulsar's proxy itself.")>>

Refusals:
<% call panel("timeseries", "Refusals" ~ (" by role" if "role" in who else " over time"), "Pulsar's refused requests plus Kafka's denied permissions. Each bar shows its ten largest.", who) %>
topk(10, <<q.refusals(bar, who)>>)
<% endcall %>
<% if q.has_http_refusals %>
<% call panel("timeseries", "HTTP refusals", "The broker's 401 and 403 answers, less its failed HTTP logins.") %>
<<q.http_refusals(bar)>>
<% endcall %>
<% endif %>

Who is refused what:
<<top("permission", "Denied permissions", "Failed checks. One Pulsar request can fail several, so never add these to requests.")>>
<<top("request", "Refused requests", "Pulsar's binary requests, with the reason.")>>

Logins:
<<bars("login", "Failed logins by reason", "Counted from the logs.", ["system", "component", "reason"])>>
<% if q.has("request") %>
<% call panel("timeseries", "Pulsar's own count of failed logins", "pulsar_authentication_failures_total, if this Prometheus scrapes the brokers. Each provider counts its own failures, so the two need not agree.", ["provider_name", "reason"]) %>
<<q.rise('pulsar_authentication_failures_total{cluster=~"$cluster"}', bar, ["provider_name", "reason"])>>
<% endcall %>
<% endif %>

Proxy and revocations:
<<bars("proxy", "Proxy errors by reason", "Failures of Pulsar's proxy itself, not refusals that it passed on.", ["reason"])>>
<<top("revocation", "Clients cut off, by role", "Their grant was removed while they were connected.")>>

Whether the counts are whole:
<% call panel("stat", "Readable records sampled", "Since each agent started. At zero, the agents get no input or cannot read it, and every other zero here means nothing.", bad="zero") %>
sum(<<q.series("sampled", 'result="ok"')>>) or vector(0)
<% endcall %>
<% call panel("stat", "Unreadable records sampled", "Since each agent started. Some are normal, as the lines of a stack trace fit no layout.") %>
sum(<<q.series("sampled", 'result!="ok"')>>) or vector(0)
<% endcall %>
<<total("unrecognized", "Unrecognized lines", "They read like refusals and match no rule.", bad="any")>>
<% if q.folded_series() %>
<% call panel("stat", "Counted as __other__", "Events past a counter's cap on label sets.", bad="any") %>
<% for series in q.folded_series().values() %>
<<"" if loop.first else "+ ">>(<<q.rise(series, all)>> or vector(0))
<% endfor %>
<% endcall %>
<% endif %>
<% call panel("table", "Agents", "How many agents run each version of the rules.", ["version", "digest"]) %>
count by (version, digest) (<<pack_info>>)
<% endcall %>
