<% from "components.yaml" import remap, filter, throttle, to_metrics, cap %>
<% set records = "denylog_labelled" if programs.labels else "denylog_wanted" %>
<% if not attached %>

<% endif %>
  # A series that is born at 1 is invisible to rate() and increase().
  denylog_zeros:
    type: static_metrics
    interval_secs: 60
    metrics:
      - {name: <<pack_info>>, kind: absolute, value: {gauge: {value: 1}}, tags: {version: <<scalar(plan.pack.version)>>, digest: <<scalar(plan.pack.digest)>>}}
<% for name, tags in programs.zeros() if not programs.labels %>
      - {name: <<scalar(name)>>, kind: incremental, value: {counter: {value: 0}}, tags: {<% for label, value in tags.items() %><<label>>: <<scalar(value)>><<"" if loop.last else ", ">><% endfor %>}}
<% endfor %>

transforms:
  # The only step that sees every record. A few that are no refusals go on, for the sample.
  <<filter("denylog_wanted", inputs, programs.wanted())>>
<% if programs.labels %>
  <<remap("denylog_labelled", "denylog_wanted", programs.labelled())>>
<% endif %>
  <<filter("denylog_suspects", records, programs.suspect())>>
  # The common lines. Vector copies a program for every batch, so this one is kept small.
  denylog_common:
    type: remap
    inputs: [denylog_suspects]
    drop_on_error: true
    reroute_dropped: true
    source: |
      <<programs.events(short=True) | indent(6)>>

  # All the rules, for the lines that it gave up on.
  <<remap("denylog_rare", "denylog_common.dropped", programs.events())>>
  # One event for each refusal. Name this in the inputs of a sink to route them onward.
  <<filter("denylog_events", "denylog_common, denylog_rare", "true")>>
  <<remap("denylog_tally", "denylog_events", programs.tally())>>
  <<to_metrics("denylog_counts", "denylog_tally")>>
  # The series cap. Past it a series loses the labels that clients choose, step by step.
  <<cap("denylog_cap", "denylog_counts", plan.max_series)>>
  denylog_admitted:
    type: remap
    inputs: [denylog_cap]
    reroute_dropped: true
    source: |
      if .tags == null || .tags == {} { abort }
      .tags = %labels

<% for number in range(folds) %>
<% if number %>
  <<cap("denylog_cap_%d" % number, "denylog_fold_%d" % number, most_roles)>>
<% endif %>
  <<remap("denylog_fold_%d" % (number + 1), "denylog_cap_%d" % number if number else "denylog_admitted.dropped", programs.fold(number))>>
<% endfor %>
  # A thin sample of all input, so that a wrong field or layout does not look like healthy zeros.
  <<throttle("denylog_thinned", records, key=programs.labels and "%denylog_key")>>
  <<remap("denylog_sample", "denylog_thinned", programs.sample())>>
  <<to_metrics("denylog_sampled", "denylog_sample")>>
<% if programs.labels %>
  <<cap("denylog_sample_cap", "denylog_sampled", most_label_values, "drop_event")>>
<% endif %>
  # A namespace, or an empty set of tags, would make each zero a series of its own.
  <<remap("denylog_started", "denylog_zeros", "del(.namespace)\n.tags = .tags || {}")>>
sinks:
  denylog_metrics:
    type: prometheus_exporter
    inputs: [denylog_started, denylog_admitted, denylog_fold_<<folds>>, <<"denylog_sample_cap" if programs.labels else "denylog_sampled">>]
    address: <<scalar(listen)>>
    # Ten years: by default a series that is idle for a minute is forgotten.
    flush_period_secs: 315360000
    suppress_timestamp: true
    acknowledgements: {enabled: false}
