-- <<stamp>>. Do not edit.
-- Picks records for `denylog serve`. Fluent Bit calls `denylog`, at the end of this file, for each.

<% include "text.lua" %>

<% include "input.lua" %>

-- Forwarding ---------------------------------------------------------------------------------

local function handle(tag, record)
  if tag == <<queue_tag>> then return replace_with(dequeue()) end
  local source = source_of(record)
  if not source then return WHEN_READ end
  local text = text_of(record)
<% if prefilter %>
  if not (in_sample() or is_candidate(text, record)) then return WHEN_READ end
<% endif %>
  -- Fluent Bit's JSON writer repairs invalid bytes in its own way, so they are mended first.
  local sent = { <<keys.ORIGIN_KEY>> = ORIGIN, <<keys.TEXT_KEY>> = mend(text) }
  for _, its in ipairs(source.labels) do
    sent[<<quote(keys.LABEL_PREFIX)>> .. its.name] = mend(lookup(record, its.field) or "")
  end
  if ORIGIN == "file" then return REPLACE, sent end

  sent.<<keys.POD_KEY>> = lookup(record, POD_FIELD)
  local size = 512 + #text
  for key, value in pairs(record) do
    if type(value) == "string" then
      value = mend(sub(value, 1, LONGEST_RECORD))
      size = size + #value
    end
    -- No rule reads a pod's metadata, and a record must not choose its own labels.
    if type(key) == "string" and key ~= "kubernetes" and not starts(key, "denylog_") then
      sent[key] = value
    end
  end
  enqueue(sent, size)
  return KEEP
end

<% include "filter.lua" %>
