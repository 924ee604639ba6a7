// <<stamp>>
<% if words %>
var indexOf = "".indexOf, seen = 0;

<% endif %>
function process(record) {
  var text = record.Get(<<string(field)>>);
  text = typeof text === "string" ? text.slice(0, <<longest>>) : "";
<% if words %>
  // A thin sample of all lines goes too, so that a wrong layout shows in the sidecar's counters.
  var sampled = ++seen <= <<first>> || seen % <<every>> === 0;
  if (!sampled && !(<<holds("text", words)>>)) {
    return record.Cancel();
  }
<% endif %>
  record.Put(<<string(contract.ORIGIN_KEY)>>, "file");
  record.Put(<<string(contract.TEXT_KEY)>>, text);
<% for key, paths in labels.items() %>
  record.Put(<<string(key)>>, <% for path in paths %>record.Get(<<string(path)>>) || <% endfor %>"");
<% endfor %>
}
