# Refused binary requests.
format: 1

cases:
  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:22,320+0000 [pulsar-io-20-3] WARN  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:34380] Client is not authorized to Lookup with role mail-svc899 on topic persistent://initech/stage_2/ledger-t570'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:08:22.320+00:00',
      component: broker, protocol: binary, reason: no_permission, role: mail-svc899, request: lookup, resource_type: topic, resource: 'persistent://initech/stage_2/ledger-t570', client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:22,940+0000 [pulsar-io-20-2] WARN  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:34402] Client is not authorized to Get Partition Metadata with role geo-svc993 on topic persistent://initech/stage_2/orders-t923'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:08:22.940+00:00',
      component: broker, protocol: binary, reason: no_permission, role: geo-svc993, request: partition_metadata, resource_type: topic, resource: 'persistent://initech/stage_2/orders-t923', client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:23,553+0000 [pulsar-io-20-3] WARN  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:34414] Client is not authorized to Produce with role media-svc269'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:08:23.553+00:00',
      component: broker, protocol: binary, reason: no_permission, role: media-svc269, request: produce, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:24,163+0000 [pulsar-io-20-4] WARN  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:34424] Client is not authorized to subscribe with role billing-svc424'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:08:24.163+00:00',
      component: broker, protocol: binary, reason: no_permission, role: billing-svc424, request: subscribe, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:25,375+0000 [pulsar-io-20-2] WARN  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:34440] Client is not authorized to GetTopicsOfNamespace with role orders-svc845 on namespace initech/stage_2'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:08:25.375+00:00',
      component: broker, protocol: binary, reason: no_permission, role: orders-svc845, request: list_topics, resource_type: namespace, resource: initech/stage_2, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:25,985+0000 [pulsar-io-20-3] WARN  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:34448] Proxy Client is not authorized to watchTopicList with role orders-svc454 on namespace initech/stage_2'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:08:25.985+00:00',
      component: broker, protocol: binary, reason: no_permission, role: orders-svc454, request: watch_topics, resource_type: namespace, resource: initech/stage_2, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:20,097+0000 [pulsar-io-20-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:41364] Client is not authorized to Produce with role CN=pay api,OU=EU,O=Acme Ltd0'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:09:20.097+00:00',
      component: broker, protocol: binary, reason: no_permission, role: 'CN=pay api,OU=EU,O=Acme Ltd0', request: produce, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.ecs.json
    line: '{"@timestamp":"2027-01-02T06:09:21.940Z","ecs.version":"1.2.0","log.level":"WARN","message":"[/127.0.0.1:41406] Client is not authorized to subscribe with role a\"b\\c9","process.thread.name":"pulsar-io-20-4","log.logger":"org.apache.pulsar.broker.service.ServerCnx"}'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:09:21.940Z',
      component: broker, protocol: binary, reason: no_permission, role: 'a"b\c9', request: subscribe, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.ecs.json
    line: '{"@timestamp":"2027-01-02T06:09:26.812Z","ecs.version":"1.2.0","log.level":"WARN","message":"[/127.0.0.1:41484] Client is not authorized to Lookup with role orders-svc721 on topic persistent://initech/stage_2/two\nlines","process.thread.name":"pulsar-io-20-4","log.logger":"org.apache.pulsar.broker.service.ServerCnx"}'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:09:26.812Z',
      component: broker, protocol: binary, reason: no_permission, role: orders-svc721, request: lookup, resource_type: topic, resource: "persistent://initech/stage_2/two\nlines", client: 127.0.0.1}

  - version: 4.0.7
    constructed: an IPv6 client
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/[2001:db8:0:0:0:0:0:7]:40100] Client is not authorized to Produce with role ann'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: no_permission, role: ann, request: produce, client: '2001:db8:0:0:0:0:0:7'}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:16:41,994+0000 [pulsar-io-22-2] WARN  org.apache.pulsar.broker.service.ServerCnx - Client is not authorized to Lookup {localAddress=/127.0.0.1:16650, principal=ledger-svc274, remoteAddress=/127.0.0.1:36178, topic=persistent://vandelay/prod/ledger-t159}'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:16:41.994+00:00',
      component: broker, protocol: binary, reason: no_permission, role: ledger-svc274, request: lookup, resource_type: topic, resource: 'persistent://vandelay/prod/ledger-t159', client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:16:42,600+0000 [pulsar-io-22-1] WARN  org.apache.pulsar.broker.service.ServerCnx - Client is not authorized to Get Partition Metadata {localAddress=/127.0.0.1:16650, principal=fleet-svc641, remoteAddress=/127.0.0.1:36190, topic=persistent://vandelay/prod/ledger-t698}'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:16:42.600+00:00',
      component: broker, protocol: binary, reason: no_permission, role: fleet-svc641, request: partition_metadata, resource_type: topic, resource: 'persistent://vandelay/prod/ledger-t698', client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:16:43,209+0000 [pulsar-io-22-2] WARN  org.apache.pulsar.broker.service.ServerCnx - Client is not authorized to Produce {localAddress=/127.0.0.1:16650, principal=crm-svc206, remoteAddress=/127.0.0.1:36206}'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:16:43.209+00:00',
      component: broker, protocol: binary, reason: no_permission, role: crm-svc206, request: produce, client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:16:43,814+0000 [pulsar-io-22-3] WARN  org.apache.pulsar.broker.service.ServerCnx - Client is not authorized to subscribe {localAddress=/127.0.0.1:16650, principal=chat-svc160, remoteAddress=/127.0.0.1:36208}'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:16:43.814+00:00',
      component: broker, protocol: binary, reason: no_permission, role: chat-svc160, request: subscribe, client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:16:45,028+0000 [pulsar-io-22-1] WARN  org.apache.pulsar.broker.service.ServerCnx - Client is not authorized to GetTopicsOfNamespace {localAddress=/127.0.0.1:16650, namespace=vandelay/prod, principal=quotes-svc949, remoteAddress=/127.0.0.1:36230}'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:16:45.028+00:00',
      component: broker, protocol: binary, reason: no_permission, role: quotes-svc949, request: list_topics, resource_type: namespace, resource: vandelay/prod, client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:16:45,636+0000 [pulsar-io-22-2] WARN  org.apache.pulsar.broker.service.ServerCnx - Proxy Client is not authorized to watchTopicList {localAddress=/127.0.0.1:16650, namespace=vandelay/prod, principal=chat-svc878, remoteAddress=/127.0.0.1:36242}'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T06:16:45.636+00:00',
      component: broker, protocol: binary, reason: no_permission, role: chat-svc878, request: watch_topics, resource_type: namespace, resource: vandelay/prod, client: 127.0.0.1}

  - version: 5.0.2
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - Client is not authorized to ScalableTopicLookup {localAddress=/10.0.0.1:6650, principal=ann, remoteAddress=/10.0.0.7:40100, topic=topic://acme/shop/orders}'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: no_permission, role: ann, request: scalable_topic_lookup, resource_type: topic, resource: 'topic://acme/shop/orders', client: 10.0.0.7}

  - version: 5.0.2
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - Client is not authorized to ScalableTopicSubscribe {localAddress=/10.0.0.1:6650, principal=ann, remoteAddress=/10.0.0.7:40100, subscription=audit, topic=topic://acme/shop/orders}'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: no_permission, role: ann, subscription: audit, request: scalable_topic_subscribe, resource_type: topic, resource: 'topic://acme/shop/orders', client: 10.0.0.7}

  - version: 5.0.2
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - Client is not authorized to WatchScalableTopics {localAddress=/10.0.0.1:6650, namespace=acme/shop, principal=ann, remoteAddress=/10.0.0.7:40100}'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: no_permission, role: ann, request: watch_scalable_topics, resource_type: namespace, resource: acme/shop, client: 10.0.0.7}

  - version: 3.0.0
    source: pulsar-3.0.0/broker.log
    line: '2027-01-02T06:07:42,498+0000 [pulsar-io-19-4] ERROR org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:33800] Error trying to authenticate: operation=lookup, principal=mail-svc921, topic=persistent://absent/absent/crm-t41'
    event: {system: pulsar, kind: request, rule: pulsar.request.error, time: '2027-01-02T06:07:42.498+00:00',
      component: broker, protocol: binary, reason: error, role: mail-svc921, request: lookup, resource_type: topic, resource: 'persistent://absent/absent/crm-t41', client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:32,998+0000 [pulsar-io-20-1] ERROR org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:37822] Error trying to authenticate: operation=subscribe, principal=search-reader701, topic=persistent://initech/prefixed/fleet-t499'
    event: {system: pulsar, kind: request, rule: pulsar.request.error, time: '2027-01-02T06:09:32.998+00:00',
      component: broker, protocol: binary, reason: error, role: search-reader701, request: subscribe, resource_type: topic, resource: 'persistent://initech/prefixed/fleet-t499', client: 127.0.0.1}

  - version: 4.0.7
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] ERROR org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Error trying to authenticate: operation=GetTopicsOfNamespace, principal=ann, namespace=acme/shop'
    event: {system: pulsar, kind: request, rule: pulsar.request.error, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: error, role: ann, request: list_topics, resource_type: namespace, resource: acme/shop, client: 10.0.0.7}

  - version: 4.0.7
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] INFO  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Failed to authenticate: operation=producer, principal=ann, topic=persistent://acme/shop/orders, reason=No such claim'
    event: {system: pulsar, kind: request, rule: pulsar.request.error, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: error, role: ann, request: produce, resource_type: topic, resource: 'persistent://acme/shop/orders', client: 10.0.0.7}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:23,000+0000 [pulsar-io-22-3] ERROR org.apache.pulsar.broker.service.ServerCnx - Error trying to authenticate {operation=subscribe, principal=stock-reader973, remoteAddress=/127.0.0.1:54522, topicString=, topic=persistent://vandelay/prefixed/fraud-t480}'
    event: {system: pulsar, kind: request, rule: pulsar.request.error, time: '2027-01-02T06:17:23.000+00:00',
      component: broker, protocol: binary, reason: error, role: stock-reader973, request: subscribe, resource_type: topic, resource: 'persistent://vandelay/prefixed/fraud-t480', client: 127.0.0.1}

  - version: 5.0.2
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] INFO  org.apache.pulsar.broker.service.ServerCnx - Failed to authenticate {exception=No such claim, namespaceNameString=, namespace=acme/shop, operation=watchTopicList, principal=ann, remoteAddress=/10.0.0.7:40100}'
    event: {system: pulsar, kind: request, rule: pulsar.request.error, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: error, role: ann, request: watch_topics, resource_type: namespace, resource: acme/shop, client: 10.0.0.7}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:29,244+0000 [pulsar-io-20-4] INFO  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:37774] Trying to authenticate for a topic which under a namespace not exists: operation=lookup, principal=media-svc538, topic=persistent://absent/absent/geo-t3, reason: HTTP 404 Not Found'
    event: {system: pulsar, kind: request, rule: pulsar.request.not_found, time: '2027-01-02T06:09:29.244+00:00',
      component: broker, protocol: binary, reason: not_found, role: media-svc538, request: lookup, resource_type: topic, resource: 'persistent://absent/absent/geo-t3', client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:19,285+0000 [pulsar-io-22-1] INFO  org.apache.pulsar.broker.service.ServerCnx - Trying to authenticate for a topic which under a namespace not exists {exception=Tenant does not exist, operation=lookup, principal=risk-svc573, remoteAddress=/127.0.0.1:54486, topicString=, topic=persistent://absent/absent/fraud-t513}'
    event: {system: pulsar, kind: request, rule: pulsar.request.not_found, time: '2027-01-02T06:17:19.285+00:00',
      component: broker, protocol: binary, reason: not_found, role: risk-svc573, request: lookup, resource_type: topic, resource: 'persistent://absent/absent/fraud-t513', client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:53,186+0000 [pulsar-io-20-2] WARN  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:39616] Client (crm-other866) is neither the owner of the transaction (0,0) nor a super user'
    event: {system: pulsar, kind: request, rule: pulsar.request.transaction, time: '2027-01-02T06:09:53.186+00:00',
      component: broker, protocol: binary, reason: not_owner, role: crm-other866, request: end_txn, client: 127.0.0.1}

  - version: 4.0.7
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] TC client (ann) is not a super user, and is not allowed to operate on transaction (0,3)'
    event: {system: pulsar, kind: request, rule: pulsar.request.transaction, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: not_owner, role: ann, request: end_txn, client: 10.0.0.7}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:43,148+0000 [pulsar-io-22-3] WARN  org.apache.pulsar.broker.service.ServerCnx -  {localAddress=/127.0.0.1:16650, msg=Client (geo-other753) is neither the owner of the transaction (0,0) nor a super user, remoteAddress=/127.0.0.1:51586}'
    event: {system: pulsar, kind: request, rule: pulsar.request.transaction, time: '2027-01-02T06:17:43.148+00:00',
      component: broker, protocol: binary, reason: not_owner, role: geo-other753, request: end_txn, client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.ecs.json
    line: '{"@timestamp":"2027-01-02T06:17:43.148Z","ecs.version":"1.2.0","log.level":"WARN","message":"","process.thread.name":"pulsar-io-22-3","log.logger":"org.apache.pulsar.broker.service.ServerCnx","localAddress":"/127.0.0.1:16650","msg":"Client (geo-other753) is neither the owner of the transaction (0,0) nor a super user","remoteAddress":"/127.0.0.1:51586"}'
    event: {system: pulsar, kind: request, rule: pulsar.request.transaction, time: '2027-01-02T06:17:43.148Z',
      component: broker, protocol: binary, reason: not_owner, role: geo-other753, request: end_txn, client: 127.0.0.1}

  - version: 5.0.2
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx -  {localAddress=/10.0.0.1:6650, msg=TC client (ann) is not a super user, and is not allowed to operate on transaction (0,3), remoteAddress=/10.0.0.7:40100}'
    event: {system: pulsar, kind: request, rule: pulsar.request.transaction, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: not_owner, role: ann, request: end_txn, client: 10.0.0.7}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:33,921+0000 [pulsar-io-20-2] WARN  org.apache.pulsar.broker.authorization.AuthorizationService - [/127.0.0.1:37834] Illegal combination of role [new-proxy] and originalPrincipal [audit-user110]: cannot specify originalPrincipal when connecting without valid proxy role.'
    event: {system: pulsar, kind: request, rule: pulsar.request.role_pair, time: '2027-01-02T06:09:33.921+00:00',
      component: broker, protocol: binary, reason: untrusted_proxy, role: audit-user110, proxy_role: new-proxy, request: connect, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:34,524+0000 [pulsar-io-20-3] WARN  org.apache.pulsar.broker.authorization.AuthorizationService - [/127.0.0.1:37844] Illegal combination of role [edge-proxy] and originalPrincipal [null]: originalPrincipal must be provided when connecting with a proxy role.'
    event: {system: pulsar, kind: request, rule: pulsar.request.role_pair, time: '2027-01-02T06:09:34.524+00:00',
      component: broker, protocol: binary, reason: proxy_role_misused, role: edge-proxy, request: connect, client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:23,917+0000 [pulsar-io-22-4] WARN  org.apache.pulsar.broker.authorization.AuthorizationService - Illegal combination of role and originalPrincipal {errorMsg=cannot specify originalPrincipal when connecting without valid proxy role., originalPrincipal=fleet-user649, remoteAddress=/127.0.0.1:54538, role=new-proxy}'
    event: {system: pulsar, kind: request, rule: pulsar.request.role_pair, time: '2027-01-02T06:17:23.917+00:00',
      component: broker, protocol: binary, reason: untrusted_proxy, role: fleet-user649, proxy_role: new-proxy, request: connect, client: 127.0.0.1}

  - version: 2.10.5
    constructed: from the jar of a release that was not run
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Proxy Client is not authorized to Get Partition Metadata with role ann on topic persistent://acme/shop/orders'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: no_permission, role: ann, request: partition_metadata, resource_type: topic, resource: 'persistent://acme/shop/orders', client: 10.0.0.7}

  - version: 2.10.5
    constructed: from the jar of a release that was not run
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Proxy Client is not authorized to GetTopicsOfNamespace with role ann on namespace acme/shop'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: no_permission, role: ann, request: list_topics, resource_type: namespace, resource: acme/shop, client: 10.0.0.7}

  - version: 2.11.0
    constructed: from the jar of a release that was not run
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Valid Proxy Client role should be provided for getPartitionMetadataRequest  with role edge and proxyClientAuthRole null on topic persistent://acme/shop/orders'
    event: {system: pulsar, kind: request, rule: pulsar.request.original_role, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: proxy_role_misused, role: edge, request: partition_metadata, resource_type: topic, resource: 'persistent://acme/shop/orders', client: 10.0.0.7}

  - version: 2.11.0
    constructed: from the jar of a release that was not run
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Valid Proxy Client role should be provided while creating producer  with role edge and proxyClientAuthRole edge on topic persistent://acme/shop/orders'
    event: {system: pulsar, kind: request, rule: pulsar.request.original_role, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: proxy_role_misused, role: edge, proxy_role: edge, request: produce, resource_type: topic, resource: 'persistent://acme/shop/orders', client: 10.0.0.7}

  - version: 2.5.2
    constructed: from the jar of a release that was not run
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Proxy Client is not authorized to subscribe with role ann on topic persistent://acme/shop/orders'
    event: {system: pulsar, kind: request, rule: pulsar.request.denied, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: no_permission, role: ann, request: subscribe, resource_type: topic, resource: 'persistent://acme/shop/orders', client: 10.0.0.7}
