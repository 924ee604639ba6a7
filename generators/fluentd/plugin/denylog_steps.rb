# encoding: ascii-8bit
# frozen_string_literal: true

# <<stamp>>.

module Denylog
  # Clean-ups and look-ups. Text is binary throughout, since a regex raises on invalid UTF-8.
  module Steps
    extend self

    LONGEST_RECORD = <<LONGEST_RECORD>>
    LONGEST_LABEL = <<LONGEST_LABEL>>
    ESCAPES = { "b" => "\b", "f" => "\f", "n" => "\n", "r" => "\r", "t" => "\t" }.freeze

    # For each key, a regex for its value in JSON text, and its paths in a record.
    FINDERS = Hash.new do |known, key|
      known[key] = /"#{Regexp.escape(key)}" *: *(?:"([^"\\]*+)(\\)?|([0-9]+))/
    end
    PATHS = Hash.new do |known, key|
      name = Steps.unicode(key)
      known[key] = [[name], name.split("."), ["Attributes", name], ["attributes", name]].uniq
    end
    SNAKES = Hash.new do |known, word|
      known.clear if known.size > 256
      known[word] = word.gsub(/([a-z0-9])([A-Z])/, '\1_\2').gsub(/[^A-Za-z0-9]+/, "_").downcase
    end

    # As much of a record as is read, in a copy of our own.
    def cut(text)
      text.bytesize > LONGEST_RECORD ? text.byteslice(0, LONGEST_RECORD).b : text.b
    end

    # Valid UTF-8, for whatever leaves this plugin.
    def unicode(text)
      text.dup.force_encoding(Encoding::UTF_8).scrub
    end

    def chomp(text)
      return text unless text.end_with?("\n", "\r")

      text.byteslice(0, (text.rindex(/[^\r\n]/) || -1) + 1)
    end

    def plain(text)
      text.gsub(/\e\[[0-9;]*[A-Za-z]/, "")
    end

    def mend(text)
      text.ascii_only? ? text : unicode(text).squeeze("\uFFFD").b
    end

    def last_name(logger)
      dot = logger.rindex(".")
      dot ? logger.byteslice(dot + 1, logger.bytesize) : logger
    end

    def snake(word)
      SNAKES[word]
    end

    def label(text)
      return text if text.bytesize <= LONGEST_LABEL && /\A[ -~]*+\z/.match?(text)

      unicode(text).gsub(/[\u0000-\u001F\u007F-\u009F]/, "\uFFFD").byteslice(0, LONGEST_LABEL).scrub("").b
    end

    # The text or whole number under a key, in JSON text or in a record.
    def read(document, key)
      case document
      when String then from_json(document, key)
      when Hash then from_record(document, key)
      else ""
      end
    end

    # Anything but text or a whole number gives nil.
    def text_of(value)
      case value
      when String then mend(cut(value))
      when Integer then value.to_s
      end
    end

    private

    # A JSON parser would not do: the text may be cut short, and the first of two keys must win.
    def from_json(json, key)
      found = FINDERS[key].match(json)
      return "" unless found
      return found[3] || mend(found[1]) unless found[2]

      rest = json.byteslice(found.begin(1), json.bytesize)
      mend(unescape(rest[%r{\A(?:[^"\\]++|\\["\\/bfnrt]|\\u\h{4})*+}]))
    end

    def unescape(text)
      text.gsub(/\\u([Dd][89ABab]\h\h)\\u([Dd][C-Fc-f]\h\h)|\\u(\h{4})|\\(.)/) do
        next ESCAPES[$4] || $4 if $4

        [$3 ? $3.hex : 0x10000 + ($1.hex - 0xD800) * 0x400 + ($2.hex - 0xDC00)].pack("U").b
      end
    end

    def from_record(record, key)
      PATHS[key].each do |path|
        value = record
        path.each { |name| value = value.is_a?(Hash) ? value[name] : nil }
        text = text_of(value)
        return text if text
      end
      ""
    end
  end
end
