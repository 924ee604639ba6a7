# encoding: ascii-8bit
# frozen_string_literal: true

# <<stamp>>.

require_relative "denylog_steps"

module Denylog
  # Passes over nearly every record unread. One that fails it gives no event.
  module Prefilter
    extend Steps

    # The text may have any encoding, and invalid bytes.
    def self.line?(text)
<% if not settings.prefilter %>
      true
<% else %>
      text = text.b unless text.ascii_only?
<% for search in searches %>
      return true if <<search>>
<% endfor %>
      false
<% endif %>
    end

    # Where an agent has parsed a JSON layout, the telling words may be in another field.
    def self.record?(text, record)
<% for key in plan.prefilter.message_keys %>
      text = read(record, <<quote(key)>>) if text.empty?
<% endfor %>
      return true if line?(text)
<% if plan.prefilter.headlines and settings.via_plugin %>

      case text when <<quote_all(plan.prefilter.headlines)>> then line?(record.to_s) end
<% elif plan.prefilter.headlines %>

      case text
      when <<quote_all(plan.prefilter.headlines)>>
<% for key, words in plan.prefilter.attributes %>
        value = read(record, <<quote(key)>>)
        return true if [<<quote_all(words)>>].any? { |word| value.include?(word) }
<% endfor %>
      end
      false
<% endif %>
    end
  end
end
