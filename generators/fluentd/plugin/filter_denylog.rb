# frozen_string_literal: true

# <<stamp>>.

require "fluent/plugin/filter"
require_relative "denylog_prefilter"
<% if not settings.via_plugin %>
require_relative "denylog_counters"
require_relative "denylog_rules"
<% endif %>

module Denylog
  # A key of a record, or a dotted path whose last key may hold dots itself.
  class Field
    def initialize(name)
      @name = name
      @outer, dot, rest = name.partition(".")
      @inner = dot.empty? ? nil : Field.new(rest)
    end

    def [](record)
      value = record[@name]
      return value if value || !@inner

      value = record[@outer]
      @inner[value] if value.is_a?(Hash)
    end
  end

  # A field, and globs that its value must fit one of.
  class Condition
    def initialize(field, globs)
      @field = Field.new(field)
      regexes = globs.map { |glob| Regexp.escape(glob).gsub(/\\./) { |it| { '\*' => ".*", '\?' => "." }[it] || it } }
      @regex = /\A(?:#{regexes.join("|")})\z/m
    end

    def holds?(record)
      value = @field[record] or return false
      return @regex.match?(value) if value.is_a?(String) && value.ascii_only?

      value = Steps.text_of(value) or return false
      @regex.match?(Steps.unicode(value))
    end
  end

  # Looks for refusals among the records, and passes every record on as it came.
  class Filter < Fluent::Plugin::Filter
    Fluent::Plugin.register_filter("denylog", self)

    WIDEST_GAP = 997
    MOST_TAGS = 10_000
    Pace = Struct.new(:gap, :left)

    desc "file: the text is a raw line. record: it may also be a bare message, or parsed fields."
    config_param :origin, :string, default: "record"
    desc "The fields that may hold the text."
    config_param :fields, :array, default: ["message"]
    desc "Look only at records that fit one of these, each of which gives globs by field."
    config_param :keep, :array, default: []
    desc "Labels for counters and events, each with the fields that may hold it."
    config_param :labels, :hash, default: {}
    desc "The same, for events alone."
    config_param :extras, :hash, default: {}

    def configure(conf)
      super
      @text_fields = @fields.map { |name| Field.new(name) }
      @alternatives = @keep.map { |globs| globs.map { |field, its| Condition.new(field, its) } }
      @label_fields, @extra_fields = [@labels, @extras].map do |fields|
        fields.transform_values { |names| names.map { |name| Field.new(name) } }
      end
      @raw = @origin == "file"
      @paces = {}
<% if settings.via_plugin %>
      @sidecar = event_emitter_router("@DENYLOG_SIDECAR")
<% else %>
      @events = events_router
      Counters.start_at_zero if @labels.empty?
<% endif %>
    end

    # Not `filter_stream`: with that in a chain, Fluentd drops a record on which any other filter
    # raises, where it would have passed it on.
    def filter(tag, time, record)
      return record unless @alternatives.empty? || @alternatives.any? { |all| all.all? { |it| it.holds?(record) } }

      text = text_in(record)
      likely = @raw ? Prefilter.line?(text) : Prefilter.record?(text, record)
<% if settings.via_plugin %>
      forward(time, text, record) if sample?(tag) || likely
<% else %>
      count(time, text, record) if likely
      Counters.add("sampled\t#{Rules.run(text, @origin, record, true)}", copy(@label_fields, record)) if sample?(tag)
<% endif %>
      record
    rescue StandardError => e
      complain(e)
      record
    end

    private

    def text_in(record)
      text = @text_fields[0][record]
      return text if text.is_a?(String)

      @text_fields.each { |field| return text if (text = field[record]).is_a?(String) }
      ""
    end

    # A tag's first records are sampled closely, so that a wrong field shows at once.
    def sample?(tag)
      pace = @paces[tag]
      unless pace
        @paces.clear if @paces.size >= MOST_TAGS
        pace = @paces[tag] = Pace.new(0, 0)
      end
      return false if (pace.left -= 1) > 0

      pace.left = pace.gap = [pace.gap + 1, WIDEST_GAP].min
    end

    # For each name, the first of its fields that is not empty.
    def copy(fields, record)
      return fields if fields.empty?

      fields.transform_values do |its|
        its.map { |field| Steps.text_of(field[record]) }.find { |text| text && !text.empty? } || ""
      end
    end

    # Once a minute at most: Fluentd's own log may well come back through this filter.
    def complain(error)
      now = Fluent::Clock.now
      return if @complained && now - @complained < 60

      @complained = now
      log.warn "denylog failed on a record, and passed it on", error: error
    end
<% if settings.via_plugin %>

    def forward(time, text, record)
      sent = @raw ? {} : record.reject { |key, _| key.to_s.start_with?("denylog_") }
      sent[<<quote(forwarding.ORIGIN_KEY)>>] = @origin
      sent[<<quote(forwarding.TEXT_KEY)>>] = text
      copy(@label_fields, record).each { |name, value| sent[<<quote(forwarding.LABEL_PREFIX)>> + name] = value }
      copy(@extra_fields, record).each { |name, value| sent["denylog_#{name}"] = value }
      @sidecar.emit("denylog.line", time, for_json(sent))
    end

    # One invalid byte or NaN would make the whole record no JSON.
    def for_json(value, depth = 0)
      case value
      when String then Steps.unicode(Steps.cut(value))
      when Integer then value
      when Hash then value.to_h { |key, its| [for_json(key.to_s), for_json(its, depth + 1)] } if depth < 8
      end
    end
<% else %>

    def count(time, text, record)
      event = nil
      series = @events ? Rules.run(text, @origin, record) { |it| event = it } : Rules.run(text, @origin, record)
      Counters.add(series, copy(@label_fields, record)) if series
      return unless event

      copy(@extra_fields.merge(@label_fields), record).each do |name, value|
        event[name] = Steps.unicode(value) unless value.empty?
      end
      @events.emit("denylog.#{event['kind']}", time, event)
    end

    # Events are made only if the config has a place for them.
    def events_router
      event_emitter_router("@DENYLOG")
    rescue ArgumentError
      nil
    end
<% endif %>
  end
end
