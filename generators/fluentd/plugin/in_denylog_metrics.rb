# frozen_string_literal: true

# <<stamp>>.
# It needs the gem fluent-plugin-prometheus.

require "fluent/plugin/in_prometheus"
require_relative "denylog_counters"

module Denylog
  # The `prometheus` input, with all its parameters, serving denylog's counters alone.
  class MetricsInput < Fluent::Plugin::PrometheusInput
    Fluent::Plugin.register_input("denylog_metrics", self)

    def initialize
      super
      @registry = Counters::REGISTRY
    end
<% if settings.attached %>

    # A port that is taken must not stop the rest of the pipeline.
    def start
      super
    rescue SystemCallError => e
      log.error "denylog cannot serve its counters", bind: @bind, port: @port, error: e
    end
<% endif %>
  end
end
