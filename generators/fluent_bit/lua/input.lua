-- Which records to read ----------------------------------------------------------------------

local ORIGIN = <<origin>>
local LONGEST_RECORD = <<longest_record>>
local TEXT_FIELD = <<text_field>>

-- A record is read if it passes all `tests` of one of these. A test is where a field may be, and
-- the patterns of which it needs one.
local SOURCES = {
<% for source in sources %>
  { -- <<source.about>>
    tests = {
<% for test in source.tests %>
      <<test>>,
<% endfor %>
    },
    labels = {
<% for one in source.labels %>
      <<one>>,
<% endfor %>
    },
  },
<% endfor %>
}
local POD_FIELD = <<pod_field>>

local function passes(record, test)
  local value, patterns = lookup(record, test[1]), test[2]
  for i = 1, value and #patterns or 0 do
    if find(value, patterns[i]) then return true end
  end
  return false
end

local function source_of(record)
  for i = 1, #SOURCES do
    local tests, passed = SOURCES[i].tests, 0
    while passed < #tests and passes(record, tests[passed + 1]) do passed = passed + 1 end
    if passed == #tests then return SOURCES[i] end
  end
end

local function text_of(record)
  local text = lookup(record, TEXT_FIELD, true) or ""
  return #text > LONGEST_RECORD and sub(text, 1, LONGEST_RECORD) or text
end

-- The sample is each of the first records, and then one in many.
local seen = 0

local function in_sample()
  seen = seen + 1
  return seen <= <<first_sampled>> or seen % <<sampled_one_in>> == 0
end

-- The prefilter. A line of interest holds one of the WORDS. A parsed record may instead have one
-- of the HEADLINES as its message, and a telling word in one of the ATTRIBUTES.
local WORDS = {
<% for word in words %>
  <<word>>,
<% endfor %>
}
local HEADLINES = <<headlines>>
local ATTRIBUTES = <<attributes>>
local MESSAGE_FIELD = <<message_field>>

-- Searching for each word costs several times more than one pass over the text, which looks at
-- three bytes in every second place. Each word is filed under its first two such trigrams.
local band, bxor, lshift = bit.band, bit.bxor, bit.lshift
local trigrams, short_words = {}, {}

local function slot(text, at)
  local mixed = bxor(lshift(byte(text, at), 8), lshift(byte(text, at + 1), 4), byte(text, at + 2))
  return band(mixed, 8191) + 1
end

for i = 1, 8192 do trigrams[i] = false end
for _, word in ipairs(WORDS) do
  if #word < 4 then short_words[#short_words + 1] = word end
  for offset = 0, #word < 4 and -1 or 1 do
    local its = slot(word, offset + 1)
    trigrams[its] = { word = word, offset = offset, other = trigrams[its] }
  end
end

local function has_word(text)
  for at = 1, #text - 2, 2 do
    local filed = trigrams[slot(text, at)]
    while filed do
      local word, from = filed.word, at - filed.offset
      local to = from + #word - 1
      if byte(text, to) == byte(word, -1) and sub(text, from, to) == word then return true end
      filed = filed.other
    end
  end
  for i = 1, #short_words do
    if has(text, short_words[i]) then return true end
  end
  return false
end

local function is_candidate(text, record)
  if ORIGIN == "file" then return has_word(text) end
  if text == "" then text = lookup(record, MESSAGE_FIELD) or "" end
  if HEADLINES[text] then
<% if via_plugin %>
    return true -- The sidecar's rules may be newer than this file, and read other attributes.
<% else %>
    for key, words in pairs(ATTRIBUTES) do
      local value = read(record, key)
      for i = 1, #words do
        if has(value, words[i]) then return true end
      end
    end
<% endif %>
  end
  return has_word(text)
end

-- Handing records on -------------------------------------------------------------------------
--
-- A filter cannot give a record another tag. So what we make waits here for a tick of one of our
-- own inputs, and takes that tick's place. Your records are never copied, and never wait for ours.

local DROP, KEEP, REPLACE = -1, 0, 2
local WHEN_READ = ORIGIN == "file" and DROP or KEEP
local MOST_WAITING, MOST_AT_ONCE = 128 * 2 ^ 20, 8 * 2 ^ 20 -- Bytes, roughly.

local warned = {}

local function warn(message)
  if os.time() - (warned[message] or 0) < 60 then return end
  warned[message] = os.time()
  io.stderr:write("[denylog] ", message, "\n")
end

local queue, sizes, head, tail, waiting = {}, {}, 1, 0, 0

local function enqueue(record, size)
  if waiting > MOST_WAITING then
    return warn("records are not being taken from " .. <<queue_tag>> .. "; dropping new ones")
  end
  tail, waiting = tail + 1, waiting + size
  queue[tail], sizes[tail] = record, size
end

local function dequeue()
  local batch, floor = {}, waiting - MOST_AT_ONCE
  while head <= tail and waiting > floor do
    batch[#batch + 1], waiting, queue[head] = queue[head], waiting - sizes[head], nil
    head = head + 1
  end
  if head > tail then queue, sizes, head, tail = {}, {}, 1, 0 end
  return batch
end

local function replace_with(batch)
  if batch[1] then return REPLACE, batch end
  return DROP
end
