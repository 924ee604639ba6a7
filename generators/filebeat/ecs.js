  // ECS has no category for authorization. Companion lines get no ECS fields, so that a search
  // for failures does not find them beside the refusal.
  var DENIED = {category: ["api"], type: ["access", "denied"]};
  var CATEGORIES = {
    permission: DENIED,
    request: DENIED,
    http: DENIED,
    revocation: DENIED,
    login: {category: ["authentication"], type: ["start"]},
    proxy: {category: ["network"], type: ["connection"]}
  };

  function addEcs(record, found) {
    var its = CATEGORIES[found.kind];
    if (!its) return;
    var event = {kind: "event", category: its.category, type: its.type, outcome: "failure"};
    event.action = found.operation || found.request || found.kind;
    if (found.reason) event.reason = found.reason;
    add(record, "event", event);
    if (found.role) add(record, "user", {name: found.role});
    if (found.client) {
      var source = {address: found.client};
      if (isIp(found.client)) source.ip = found.client;
      add(record, "source", source);
    }
    if (found.kind !== "http") return;
    if (found.method) add(record, "http", {request: {method: found.method}});
    if (+found.status) add(record, "http", {response: {status_code: +found.status}});
    if (found.resource) add(record, "url", {path: found.resource});
  }

  // What the record has already stays as it is. Put() would overwrite it, or throw.
  function add(record, path, value) {
    var old = record.Get(path);
    if (old === null || old === undefined) {
      record.Put(path, value);
    } else if (isObject(old) && isObject(value)) {
      for (var key in value) add(record, path + "." + key, value[key]);
    }
  }

  function isObject(value) {
    return typeof value === "object" && !Array.isArray(value);
  }

  // Elasticsearch rejects the whole record if source.ip is anything else.
  var isIp = remembering(function (text) {
    if (text.indexOf(":") < 0) {
      return fit(text + ".", /^(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])\.){4}$/);
    }
    // Java prints all eight groups of an IPv6 address, and Jetty and Netty may leave some out.
    var halves = text.split("::"), parts = halves.filter(Boolean).join(":").split(":");
    return (halves.length === 1 ? parts.length === 8 : halves.length === 2 && parts.length < 8) &&
      parts.every(function (part) { return fit(part, /^[0-9A-Fa-f]{1,4}$/); });
  });
