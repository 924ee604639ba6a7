-- The rules ----------------------------------------------------------------------------------

local PATTERNS = {
<% for steps, number in patterns.items() %>
  [<<number>>] = <<steps>>,
<% endfor %>
}

-- Gives a record's series, if it counts: the counter's name and label values, between NULs. With
-- the goal "event" also gives its event. With "sample" gives only whether it can be read.
local function examine(text, origin, record, goal)
  local document, event
<% for names in variables | batch(6) %>
  local <<names | join(", ")>> = <<(['""'] * names | length) | join(", ")>>
<% endfor %>

  -- Wrappers and layout
<<stages.envelope>>
  if goal == "sample" then
<<stages.sample>>
    return result
  end

  -- Wordings
<<stages.dispatch>>
  if kind == "" then return nil end

  -- Fields
<<stages.fields>>
  if goal == "event"<<" or kind ~= 'detail'" if client_is_label else "">> then
<<stages.client>>
  end
  if goal == "event" then
<<stages.time>>
    event = {}
<% for name in event_fields %>
    if <<name>> ~= "" then event.<<name>> = <<name>> end
<% endfor %>
  end

  -- Labels
<<stages.labels>>
<% for counter in counters %>
  if kind == <<quote(counter.kind)>> then
    return <<((quote(counter.name),) + counter.variables) | join(' .. "\\0" .. ')>>, event
  end
<% endfor %>
  return nil, event
end
