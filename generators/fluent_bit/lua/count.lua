-- <<stamp>>. Do not edit.
-- Counts refusals. Fluent Bit calls `denylog`, at the end of this file, for each record.

<% include "text.lua" %>

<% include "scan.lua" %>

<% include "input.lua" %>

<% include "rules.lua" %>

-- Counting -----------------------------------------------------------------------------------

-- Past the series cap, each of `folds` in turn lists the labels that read OTHER.
local COUNTERS = {
<% for counter in counters + (sampled,) %>
  [<<quote(counter.name)>>] = {
    labels = <<strings(counter.labels)>>,
    folds = <<listed(map(strings, counter.folds))>>,
    admitted = {},
  },
<% endfor %>
}
local OTHER, MAX_SERIES, MOST_ROLES = <<quote(other)>>, <<max_series>>, <<most_roles>>
local MOST_LABEL_SETS = <<most_label_sets>>

local series_by_key = {} -- Each has the record that log_to_metrics counts, and how many are due.
local pending = {} -- Those with any due.

local function due(series)
  if series.due == 0 then pending[#pending + 1] = series end
  series.due = series.due + 1
end

local function admit(key, source)
  local values = {}
  for value in string.gmatch(key .. "\0", "(%Z*)%z") do values[#values + 1] = value end
  local counter, record = COUNTERS[values[1]], { _metric = values[1] }
  local labels, admitted = counter.labels, counter.admitted
  for i, name in ipairs(labels) do record[name] = values[1 + i] end
  for i, its in ipairs(source.labels) do record[its.name] = values[1 + #labels + i] end
  for step, fold in ipairs(counter.folds) do
    if (admitted[step] or 0) < (step == 1 and MAX_SERIES or MOST_ROLES) then
      admitted[step] = (admitted[step] or 0) + 1
      break
    end
    for _, name in ipairs(fold) do record[name] = OTHER end
    for i, name in ipairs(labels) do values[1 + i] = record[name] end
    key = table.concat(values, "\0")
    if series_by_key[key] then return series_by_key[key] end
  end
  series_by_key[key] = { record = record, due = 0 }
  return series_by_key[key]
end

local label_sets, label_sets_known = {}, 0

-- The values of the labels that are copied from the record, as the end of a series' key.
local function copied(source, record)
  local labels, values = source.labels, ""
  for i = 1, #labels do
    values = values .. "\0" .. label(mend(lookup(record, labels[i].field) or ""))
  end
  if label_sets[values] then return values end
  if label_sets_known == MOST_LABEL_SETS then return string.rep("\0" .. OTHER, #labels) end
  label_sets[values], label_sets_known = true, label_sets_known + 1
  return values
end

local function count(key, source, record)
  key = key .. copied(source, record)
  due(series_by_key[key] or admit(key, source))
end

-- log_to_metrics adds one for each record, so a series is repeated as often as it is due.
local function counts()
  local batch, size = {}, 0
  while pending[1] and size < 20000 do
    local series = pending[#pending]
    size, series.due = size + 1, series.due - 1
    batch[size] = series.record
    if series.due == 0 then pending[#pending] = nil end
  end
  return batch
end

due({ record = <<pack_info>>, due = 0 })

-- Events cost time, so they are made only while their input exists: its first tick comes at once.
local events_wanted, ticks = nil, 0

local function keep_event(event, source, record, size)
  event.<<pod_name>> = lookup(record, POD_FIELD)
  for _, its in ipairs(source.labels) do
    local value = lookup(record, its.field)
    event[its.name] = value and mend(value)
  end
  if ORIGIN == "file" then event.file = record.file end
  enqueue(event, 512 + size)
end

local function handle(tag, record)
  if tag == <<quote(tags.COUNTS)>> then
    ticks = ticks + 1
    if ticks == 3 and not events_wanted then
      events_wanted = false
      while dequeue()[1] do end
    end
    return replace_with(counts())
  elseif tag == <<quote(tags.EVENTS)>> then
    events_wanted = true
    return replace_with(dequeue())
  end
  local source = source_of(record)
  if not source then return WHEN_READ end
  local text = text_of(record)
  if in_sample() then
    count(<<quote(sampled.name)>> .. "\0" .. examine(text, ORIGIN, record, "sample"), source, record)
  end
  if is_candidate(text, record) then
    local key, event = examine(text, ORIGIN, record, events_wanted ~= false and "event")
    if key then count(key, source, record) end
    if event then keep_event(event, source, record, #text) end
  end
  return WHEN_READ
end

<% include "filter.lua" %>
