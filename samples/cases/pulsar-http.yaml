# Request logs, and the lines that name an HTTP caller.
format: 1

cases:
  # The query holds a token.
  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:45,881+0000 [pulsar-web-52-4] INFO  org.eclipse.jetty.server.RequestLog - 127.0.0.1 - - [02/Jan/2027:06:08:45 +0000] "GET /admin/v2/tenants?token=s3cr3t-in-query HTTP/1.1" 401 548 "-" "python-requests/2.34.2" 5'
    event: {system: pulsar, kind: http, rule: pulsar.http, time: '2027-01-02T06:08:45.881+00:00',
      component: broker, protocol: http, status: '401', resource: /admin/v2/tenants, client: 127.0.0.1, method: GET}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:53,822+0000 [pulsar-web-52-5] INFO  org.eclipse.jetty.server.RequestLog - 127.0.0.1 - - [02/Jan/2027:06:09:53 +0000] "GET /ws/v2/producer/persistent/initech/stage_2/media-t244 HTTP/1.1" 403 564 "-" "-" 27'
    event: {system: pulsar, kind: http, rule: pulsar.http, time: '2027-01-02T06:09:53.822+00:00',
      component: broker, protocol: http, status: '403', resource: /ws/v2/producer/persistent/initech/stage_2/media-t244, client: 127.0.0.1, method: GET}

  - version: 4.0.7
    source: pulsar-4.0.7/proxy.log
    line: '2027-01-02T06:09:06,486+0000 [pulsar-external-web-5-10] INFO  org.eclipse.jetty.server.RequestLog - 127.0.0.1 - - [02/Jan/2027:06:09:06 +0000] "GET /admin/v2/tenants HTTP/1.1" 401 551 "-" "python-requests/2.34.2" 14'
    event: {system: pulsar, kind: http, rule: pulsar.http, time: '2027-01-02T06:09:06.486+00:00',
      component: proxy, protocol: http, status: '401', resource: /admin/v2/tenants, client: 127.0.0.1, method: GET}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:05,243+0000 [pulsar-web-64-6] INFO  org.apache.pulsar.broker.web.JettyRequestLogFactory - HTTP request {bytesOut=494, clientAddr=127.0.0.1, clientPort=34992, durationMs=8, method=GET, proto=HTTP/1.1, referer=null, status=401, uri=http://127.0.0.1:18080/admin/v2/tenants?token=s3cr3t-in-query, user=null, userAgent=python-requests/2.34.2}'
    event: {system: pulsar, kind: http, rule: pulsar.http, time: '2027-01-02T06:17:05.243+00:00',
      component: broker, protocol: http, status: '401', resource: /admin/v2/tenants, client: 127.0.0.1, method: GET}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:53,818+0000 [pulsar-web-52-5] WARN  org.apache.pulsar.websocket.AbstractWebSocketHandler - [127.0.0.1:45934] WebSocket Client [quotes-web101] is not authorized on topic persistent://initech/stage_2/media-t244'
    event: {system: pulsar, kind: detail, rule: pulsar.websocket.denied, time: '2027-01-02T06:09:53.818+00:00',
      component: broker, protocol: http, role: quotes-web101, resource_type: topic, resource: 'persistent://initech/stage_2/media-t244', client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:43,772+0000 [pulsar-web-64-1] WARN  org.apache.pulsar.websocket.AbstractWebSocketHandler - WebSocket Client is not authorized on topic {client=chat-web38, remoteAddr=127.0.0.1, remotePort=50652, topic=persistent://vandelay/prod/media-t441}'
    event: {system: pulsar, kind: detail, rule: pulsar.websocket.denied, time: '2027-01-02T06:17:43.772+00:00',
      component: broker, protocol: http, role: chat-web38, resource_type: topic, resource: 'persistent://vandelay/prod/media-t441', client: 127.0.0.1}

  # The refusal is on the next line.
  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:39,040+0000 [pulsar-web-52-7] ERROR org.apache.pulsar.broker.admin.impl.TenantsBase - [pricing-ops371] Failed to get tenants list'
    event: {system: pulsar, kind: detail, rule: pulsar.admin.denied, time: '2027-01-02T06:08:39.040+00:00',
      component: broker, protocol: http, role: pricing-ops371}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:40,911+0000 [pulsar-web-52-8] ERROR org.apache.pulsar.broker.admin.v2.Namespaces - [stock-ops60] Failed to set permissions for namespace initech/stage_2: HTTP 403 Unauthorized to validateNamespaceOperation for operation [GRANT_PERMISSION] on namespace [initech/stage_2]'
    event: {system: pulsar, kind: detail, rule: pulsar.admin.denied, time: '2027-01-02T06:08:40.911+00:00',
      component: broker, protocol: http, role: stock-ops60, operation: grant_permission, resource_type: namespace, resource: initech/stage_2}

  - version: 4.0.7
    constructed: joined with its stack trace, as by an agent
    line: "2027-01-02T10:00:00,000+0000 [pulsar-web-40-1] ERROR org.apache.pulsar.broker.admin.v2.Namespaces - [ann] Failed to get retention config on a namespace acme/shop\norg.apache.pulsar.broker.web.RestException: Unauthorized to validateNamespacePolicyOperation for operation [READ] on namespace [acme/shop] on policy [RETENTION]\n\tat org.apache.pulsar.broker.web.PulsarWebResource.validate"
    event: {system: pulsar, kind: detail, rule: pulsar.admin.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: http, role: ann, operation: read, resource_type: namespace, resource: acme/shop, policy: retention}

  - version: 4.0.7
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-web-40-1] WARN  org.apache.pulsar.broker.authorization.AuthorizationService - [/10.0.0.7:40100] Illegal combination of role [edge] and originalPrincipal [ann]: cannot specify originalPrincipal when connecting without valid proxy role.'
    event: {system: pulsar, kind: detail, rule: pulsar.http.role_pair, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: http, reason: untrusted_proxy, role: ann, proxy_role: edge, client: 10.0.0.7}

  - version: 5.0.2
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-web-40-1] WARN  org.apache.pulsar.broker.authorization.AuthorizationService - Illegal combination of role and originalPrincipal {errorMsg=cannot specify originalPrincipal when connecting without valid proxy role., originalPrincipal=ann, remoteAddress=/10.0.0.7:40100, role=edge}'
    event: {system: pulsar, kind: detail, rule: pulsar.http.role_pair, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: http, reason: untrusted_proxy, role: ann, proxy_role: edge, client: 10.0.0.7}

  - version: 4.0.7
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.lookup.TopicLookupBase - Failed to authorized ann on cluster persistent://acme/shop/orders'
    event: {system: pulsar, kind: detail, rule: pulsar.admin.lookup, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, role: ann, resource_type: topic, resource: 'persistent://acme/shop/orders'}

  - version: 4.0.7
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.web.PulsarWebResource - [persistent://acme/shop/orders] Role ann is not allowed to lookup topic'
    event: {system: pulsar, kind: detail, rule: pulsar.admin.lookup, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, role: ann, resource_type: topic, resource: 'persistent://acme/shop/orders'}

  - version: 5.0.2
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.web.PulsarWebResource - Role is not allowed to lookup topic {role=ann, topic=persistent://acme/shop/orders}'
    event: {system: pulsar, kind: detail, rule: pulsar.admin.lookup, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, role: ann, resource_type: topic, resource: 'persistent://acme/shop/orders'}

  - version: 5.0.1
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.lookup.TopicLookupBase - Failed to authorized on topic {authorized=ann, topic=persistent://acme/shop/orders}'
    event: {system: pulsar, kind: detail, rule: pulsar.admin.lookup, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, role: ann, resource_type: topic, resource: 'persistent://acme/shop/orders'}

  - version: 4.0.7
    source: pulsar-4.0.7-functions/broker.log
    line: '2027-01-02T07:21:01,460+0000 [pulsar-web-52-5] WARN  org.apache.pulsar.functions.worker.rest.api.ComponentImpl - initech/stage_2/enrich Client with role [mail-fn2] and originalPrincipal [null] is not authorized to get Function'
    event: {system: pulsar, kind: detail, rule: pulsar.functions.denied, time: '2027-01-02T07:21:01.460+00:00',
      component: broker, protocol: http, role: mail-fn2, operation: get, resource_type: function, resource: initech/stage_2/enrich}

  - version: 4.0.7
    source: pulsar-4.0.7-functions/broker.log
    line: '2027-01-02T07:21:03,612+0000 [pulsar-web-52-7] ERROR org.apache.pulsar.functions.worker.rest.api.WorkerImpl - Client with role [chat-fn8] and originalPrincipal [null] is not authorized to get cluster'
    event: {system: pulsar, kind: detail, rule: pulsar.functions.denied, time: '2027-01-02T07:21:03.612+00:00',
      component: broker, protocol: http, role: chat-fn8, operation: get}

  - version: 4.0.7
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-web-40-1] ERROR org.apache.pulsar.functions.worker.rest.api.SinksImpl - acme/shop/tidy Client is not authorized to operate Sink on tenant'
    event: {system: pulsar, kind: detail, rule: pulsar.functions.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: http, resource_type: function, resource: acme/shop/tidy}

  - version: 5.0.1
    source: pulsar-5.0.1-functions/broker.log
    line: '2027-01-02T07:42:40,102+0000 [pulsar-web-63-8] WARN  org.apache.pulsar.functions.worker.rest.api.ComponentImpl - / / Client with role [ ] and originalPrincipal [ ] is not authorized to {action=get, clientRole=mail-fn2, componentName=enrich, componentType=Function, namespace=stage_2, originalPrincipal=null, tenant=initech}'
    event: {system: pulsar, kind: detail, rule: pulsar.functions.denied, time: '2027-01-02T07:42:40.102+00:00',
      component: broker, protocol: http, role: mail-fn2, operation: get, resource_type: function, resource: enrich}

  - version: 5.0.1
    source: pulsar-5.0.1-functions/broker.log
    line: '2027-01-02T07:42:42,494+0000 [pulsar-web-63-6] ERROR org.apache.pulsar.functions.worker.rest.api.WorkerImpl - Client with role [ ] and originalPrincipal [ ] is not authorized to {action=get cluster, clientRole=mail-fn8, originalPrincipal=null}'
    event: {system: pulsar, kind: detail, rule: pulsar.functions.denied, time: '2027-01-02T07:42:42.494+00:00',
      component: broker, protocol: http, role: mail-fn8, operation: get_cluster}

  - version: 5.0.2
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-web-40-1] ERROR org.apache.pulsar.functions.worker.rest.api.SinksImpl - / / Client is not authorized to operate on tenant {componentName=tidy, componentType=Sink, namespace=shop, tenant=acme}'
    event: {system: pulsar, kind: detail, rule: pulsar.functions.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: http, resource_type: function, resource: tidy}

  - version: 4.2.4
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.admin.impl.PersistentTopicsBase - Failed to authorize ann on topic persistent://acme/shop/orders'
    event: {system: pulsar, kind: detail, rule: pulsar.admin.lookup, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, role: ann, resource_type: topic, resource: 'persistent://acme/shop/orders'}

  - version: 4.2.4
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.lookup.TopicLookupBase - Failed to authorized ann on topic persistent://acme/shop/orders'
    event: {system: pulsar, kind: detail, rule: pulsar.admin.lookup, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, role: ann, resource_type: topic, resource: 'persistent://acme/shop/orders'}

  - version: 5.0.2
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.admin.impl.PersistentTopicsBase - Failed to authorize on topic {authorize=ann, topic=persistent://acme/shop/orders}'
    event: {system: pulsar, kind: detail, rule: pulsar.admin.lookup, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, role: ann, resource_type: topic, resource: 'persistent://acme/shop/orders'}

  - version: 2.11.0
    constructed: from the jar of a release that was not run
    line: '2027-01-02T10:00:00,000+0000 [pulsar-web-40-1] WARN  org.apache.pulsar.functions.worker.rest.api.ComponentImpl - acme/shop/tally Client [ann] is not authorized to get Function'
    event: {system: pulsar, kind: detail, rule: pulsar.functions.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: http, role: ann}

  - version: 5.0.1
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-web-40-1] WARN  org.apache.pulsar.functions.worker.rest.api.ComponentImpl - Client is not allowed to produce to the input topic of the triggered function {clientRole=ann, componentName=tally, namespace=shop, originalPrincipal=null, tenant=acme, topic=persistent://acme/shop/orders}'
    event: {system: pulsar, kind: detail, rule: pulsar.functions.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: http, role: ann, operation: produce, resource_type: topic, resource: 'persistent://acme/shop/orders'}

  - version: 5.0.2
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-web-40-1] WARN  org.apache.pulsar.functions.worker.rest.api.ComponentImpl - Client is not allowed to consume from the input topic {clientRole=edge, componentName=tally, namespace=shop, originalPrincipal=ann, subscription=acme/shop/tally, tenant=acme, topic=persistent://acme/shop/orders}'
    event: {system: pulsar, kind: detail, rule: pulsar.functions.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: http, role: ann, proxy_role: edge, operation: consume, resource_type: topic, resource: 'persistent://acme/shop/orders', subscription: acme/shop/tally}

  - version: 4.0.7
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-web-40-1] ERROR org.apache.pulsar.functions.worker.rest.api.ComponentImpl - Operation not permitted on acme/shop/tally'
    event: none

  - version: 5.0.2
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-web-40-1] ERROR org.apache.pulsar.functions.worker.rest.api.ComponentImpl - Operation not permitted on / / {componentName=tally, namespace=shop, tenant=acme}'
    event: none

  - version: 5.0.1
    source: pulsar-5.0.1-functions/broker.log
    line: '2027-01-02T07:42:39,782+0000 [pulsar-web-63-1] WARN  org.apache.pulsar.functions.worker.rest.api.ComponentImpl - / / Client with role [ ] and originalPrincipal [ ] is not authorized to {action=list, clientRole=chat-fn1, componentName=null, componentType=Function, namespace=stage_2, originalPrincipal=null, tenant=initech}'
    event: {system: pulsar, kind: detail, rule: pulsar.functions.denied, time: '2027-01-02T07:42:39.782+00:00',
      component: broker, protocol: http, role: chat-fn1, operation: list, resource_type: function}
