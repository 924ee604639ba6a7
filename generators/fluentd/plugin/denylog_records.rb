# frozen_string_literal: true

# <<stamp>>.

require_relative "denylog_steps"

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

  # Fields to copy from a record. For each name, the first of its fields that is not empty.
  class Copies
    NONE = {}.freeze

    def initialize(names)
      @fields = names.transform_values { |fields| fields.map { |field| Field.new(field) } }
    end

    def [](record)
      return NONE if @fields.empty?

      @fields.transform_values do |fields|
        fields.filter_map { |field| Steps.text_of(field[record]) }.find { |text| !text.empty? } || ""
      end
    end
  end

  # A field must fit one of its globs. Conditions are linked, since they run on every record and
  # blocks are slow.
  class Condition
    WILDCARDS = { '\*' => ".*", '\?' => "." }.freeze

    # Each alternative gives globs by field. Without any, it is nil.
    def self.any_of(alternatives)
      alternatives.reverse.inject(nil) do |otherwise, globs|
        globs.reverse_each.inject(nil) { |also, (field, its)| new(field, its, also, otherwise) }
      end
    end

    def initialize(field, globs, also, otherwise)
      sources = globs.map { |glob| Regexp.escape(glob).gsub(/\\./) { |pair| WILDCARDS[pair] || pair } }
      @field = Field.new(field)
      @regex = /\A(?:#{sources.join("|")})\z/m
      @also = also
      @otherwise = otherwise
    end

    def holds?(record)
      value = @field[record]
      value && fits?(value) ? !@also || @also.holds?(record) : @otherwise&.holds?(record)
    end

    private

    def fits?(value)
      return @regex.match?(value) if value.is_a?(String) && value.ascii_only?

      text = Steps.text_of(value)
      text && @regex.match?(Steps.unicode(text))
    end
  end

  # Which of a tag's records to sample. The gap starts small, so that a wrong field shows at once.
  class Pace
    WIDEST_GAP = <<SAMPLED_ONE_IN - 1>> # One in <<SAMPLED_ONE_IN>>, a prime, keeps in step with no rhythm of the log.

    def initialize
      @gap = @left = 0
    end

    # Whether the next record is due.
    def due?
      return false if (@left -= 1) >= 0

      @left = widen
      true
    end

    # The indexes that are due among so many next records.
    def due_among(count)
      due = []
      while @left < count
        due.push(@left)
        @left += widen + 1
      end
      @left -= count
      due
    end

    private

    def widen
      @gap = [@gap + 1, WIDEST_GAP].min
    end
  end
end
