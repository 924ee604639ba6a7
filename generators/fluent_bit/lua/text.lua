-- Text ---------------------------------------------------------------------------------------

local byte, char, find, gsub, match, sub =
  string.byte, string.char, string.find, string.gsub, string.match, string.sub
local REPLACEMENT = "\239\191\189" -- U+FFFD

local function has(text, word)
  return find(text, word, 1, true)
end

local function starts(text, word)
  return byte(text) == byte(word) and sub(text, 1, #word) == word
end

local function ends(text, word)
  return byte(text, -1) == byte(word, -1) and sub(text, -#word) == word
end

-- Whether every byte is from `low` to 126. Once compiled, this is far faster than a pattern.
local function is_ascii(text, low)
  for at = 1, #text do
    local code = byte(text, at)
    if code < low or code > 126 then return false end
  end
  return true
end

-- The length of the valid UTF-8 character at `at`, or nil.
local function width(text, at)
  local first, second, third, fourth = byte(text, at, at + 3)
  if first < 0xC2 or first > 0xF4 or not second or second > 0xBF then return nil end
  if first < 0xE0 then return 2 end
  if first == 0xE0 and second < 0xA0 or first == 0xED and second > 0x9F then return nil end
  if first == 0xF0 and second < 0x90 or first == 0xF4 and second > 0x8F then return nil end
  if not third or third > 0xBF then return nil end
  if first < 0xF0 then return 3 end
  return fourth and fourth <= 0xBF and 4 or nil
end

local function mend_run(run)
  local pieces, at = {}, 1
  while at <= #run do
    local size = width(run, at)
    local piece = size and sub(run, at, at + size - 1) or REPLACEMENT
    if piece ~= REPLACEMENT or pieces[#pieces] ~= REPLACEMENT then pieces[#pieces + 1] = piece end
    at = at + (size or 1)
  end
  return table.concat(pieces)
end

-- Each run of invalid bytes and U+FFFD becomes one U+FFFD.
local function mend(text)
  if is_ascii(text, 0) then return text end
  return (gsub(text, "[\128-\255]+", mend_run))
end

local function chomp(text)
  local last = #text
  while last > 0 and (byte(text, last) == 10 or byte(text, last) == 13) do last = last - 1 end
  return last == #text and text or sub(text, 1, last)
end

-- Without colour codes.
local function plain(text)
  return (gsub(text, "\27%[[0-9;]*[A-Za-z]", ""))
end

local function last_name(logger)
  local at = #logger
  while at > 0 and byte(logger, at) ~= 46 do at = at - 1 end
  return sub(logger, at + 1)
end

local snakes, snakes_known = {}, 0

-- DescribeConfigs, DESCRIBE_CONFIGS and describe-configs are all describe_configs.
local function snake(word)
  if not snakes[word] then
    if snakes_known == 256 then snakes, snakes_known = {}, 0 end
    local parted = gsub(word, "([a-z0-9])([A-Z])", "%1_%2")
    snakes[word], snakes_known = gsub(parted, "[^A-Za-z0-9]+", "_"):lower(), snakes_known + 1
  end
  return snakes[word]
end

-- Control characters become U+FFFD; then the text is cut at a character boundary.
local function label(text)
  if not is_ascii(text, 32) then
    text = gsub(gsub(text, "[%z\1-\31\127]", REPLACEMENT), "\194[\128-\159]", REPLACEMENT)
  end
  local after = <<longest_label>> + 1
  if #text < after then return text end
  while byte(text, after) >= 0x80 and byte(text, after) <= 0xBF do after = after - 1 end
  return sub(text, 1, after - 1)
end

-- JSON texts and records ---------------------------------------------------------------------

local ESCAPES = {
  ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t",
}

local function utf8(code)
  if code < 0x80 then return char(code) end
  local tail, room = "", 0x40
  while code >= room do
    tail, code, room = char(0x80 + code % 0x40) .. tail, math.floor(code / 0x40), room / 2
  end
  return char(0x100 - 2 * room + code) .. tail
end

-- The text of the escape at `at`, and its length. `mend` deals with a lone surrogate.
local function unescape(json, at)
  local simple = ESCAPES[sub(json, at + 1, at + 1)]
  if simple then return simple, 2 end
  local high, low = match(json, "^\\u([Dd][89ABab]%x%x)\\u([Dd][C-Fc-f]%x%x)", at)
  if high then
    return utf8(0x10000 + (tonumber(high, 16) - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00), 12
  end
  local digits = match(json, "^\\u(%x%x%x%x)", at)
  return digits and utf8(tonumber(digits, 16)), 6
end

-- A string ends at its quote, or else before the first escape that is cut short or invalid.
local function json_string(json, at)
  local whole = sub(json, at, (find(json, '"', at, true) or 0) - 1)
  if not has(whole, "\\") then return whole end
  local pieces = {}
  while true do
    local stop = find(json, '["\\]', at) or #json + 1
    pieces[#pieces + 1] = sub(json, at, stop - 1)
    if byte(json, stop) ~= 92 then break end
    local piece, size = unescape(json, stop)
    if not piece then break end
    pieces[#pieces + 1], at = piece, stop + size
  end
  return table.concat(pieces)
end

-- Inside a JSON string a quote has a backslash, so no value can pass for a key.
local function from_json(json, key)
  local closed = key .. '"'
  local from, to = find(json, closed, 2, true)
  while from do
    local at = byte(json, from - 1) == 34 and match(json, "^ *: *()", to + 1)
    if at then
      if byte(json, at) == 34 then return mend(json_string(json, at + 1)) end
      local number = match(json, "^[0-9]+", at)
      if number then return number end
    end
    from, to = find(json, closed, from + 1, true)
  end
  return ""
end

-- The first text or whole number at one of the paths, each a list of keys; or nil.
local function lookup(record, paths, text_only)
  for i = 1, #paths do
    local path, value = paths[i], record
    for depth = 1, #path do
      value = type(value) == "table" and value[path[depth]]
    end
    if type(value) == "string" then return value end
    if type(value) == "number" and value % 1 == 0 and not text_only then
      return string.format("%.0f", value)
    end
  end
end

local places = setmetatable({}, {
  __index = function(known, key)
    local dotted = {}
    for name in string.gmatch(key, "[^.]+") do dotted[#dotted + 1] = name end
    known[key] = { { key }, dotted, { "Attributes", key }, { "attributes", key } }
    return known[key]
  end,
})

local function read(document, key)
  if type(document) == "string" then return from_json(document, key) end
  return document and mend(lookup(document, places[key]) or "") or ""
end
