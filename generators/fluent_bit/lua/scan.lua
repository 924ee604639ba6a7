-- The scanner --------------------------------------------------------------------------------
--
-- A pattern is a list of steps. A step is a gap of free text and then an anchor: the literal
-- `lead`, followed by the Lua pattern `rest`, which captures `typed` fields. The first step may
-- have no gap. A gap reaches to the first place where its anchor fits, or the `last`, and that
-- choice is never undone. It may be a `field`, may reach `to_end`, or may be `cut` by the end.

local group = {} -- The fields of the latest pattern that fitted.

local function keep(count, from, to, ...)
  if from then
    for i = 1, select("#", ...) do group[count + i] = select(i, ...) end
  end
  return to
end

local function locate(text, at, step, count)
  local lead, rest = step.lead, step.rest
  while at <= #text + 1 do
    local from, to = find(text, lead, at, true)
    if not (from and rest) then return from, to end
    to = keep(count, find(text, rest, to + 1))
    if to then return from, to end
    at = from + 1
  end
end

local function scan(text, steps)
  local at, count = 1, 0
  for i = 1, #steps do
    local step = steps[i]
    local from, to
    if step.field then count = count + 1 end
    if step.to_end then
      from, to = #text + 1, #text
    elseif step.lead then
      from, to = locate(text, at, step, count)
      while from and step.last do
        local later, its_end = locate(text, from + 1, step, count)
        if not later then break end
        from, to = later, its_end
      end
      if not from and step.cut then
        if step.field then group[count] = sub(text, at) end
        for later = count + 1, steps.fields do group[later] = "" end
        return true
      end
    else
      to = keep(0, find(text, step.rest))
    end
    if not to then return false end
    if step.field then group[count] = sub(text, at, from - 1) end
    at, count = to + 1, count + (step.typed or 0)
  end
  return true
end
