# encoding: ascii-8bit
# frozen_string_literal: true

# <<stamp>>.

require_relative "denylog_steps"

module Denylog
  # The pack, compiled. It keeps nothing between records.
  module Rules
    extend Steps

    # Fluentd would pack a binary key as bytes, not as text.
    KEYS = Hash.new { |known, key| known[key] = unicode(key).freeze }

    # `text` is a line of a "file", or the message field of a "record".
    #
    # Gives the series that it counts in, or nil: its kind and its label values, with tabs between.
    # A block is given its event. With `sampling`, it says instead whether the record can be read.
    def self.run(text, origin, record, sampling = false)
      text = cut(text)
      document = nil
<% for line in variables %>
      <<line>> = ""
<% endfor %>

      # Take off the wrappers and the layout.
<<program(plan.envelope, 3)>>

      if sampling
<<program(plan.sample, 4)>>
        return result
      end

      # Find the rule.
<<program(plan.dispatch, 3)>>
      return if kind.empty?

      # Clean the fields.
<<program(plan.fields, 3)>>
<% if counts_clients %>
<<program(plan.client, 3)>>
<% endif %>

      if block_given?
<% if not counts_clients %>
<<program(plan.client, 4)>>
<% endif %>
<<program(plan.time, 4)>>
        event = {}
<% for name in EVENT_FIELDS %>
        event["<<name>>"] = unicode(<<name>>) unless <<name>>.empty?
<% endfor %>
        yield event.transform_keys(&KEYS)
      end

      # Make the labels.
<<program(plan.labels, 3)>>
      case kind
<% for counter in plan.counters %>
      when <<quote(counter.kind)>> then "#{kind}<% for name in counter.variables %>\t#{<<name>>}<% endfor %>"
<% endfor %>
      end
    end
  end
end
