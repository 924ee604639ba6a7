-- An error that reached Fluent Bit would make it skip this filter for the rest of the chunk.
function denylog(tag, timestamp, record)
  local fine, code, result = pcall(handle, tag, record)
  if fine then return code, timestamp, result end
  warn("a record was not read: " .. tostring(code))
  return tag == <<queue_tag>> and DROP or WHEN_READ, timestamp, nil
end
