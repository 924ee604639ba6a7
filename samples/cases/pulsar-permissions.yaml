# Failed permission checks.
format: 1

cases:
  - version: 3.0.0
    source: pulsar-3.0.0/broker.log
    line: '2027-01-02T06:06:36,881+0000 [pulsar-io-19-2] WARN  org.apache.pulsar.broker.service.ServerCnx - Role ledger-svc859 is not authorized to perform operation LOOKUP on topic persistent://umbra/prod/orders-t558'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T06:06:36.881+00:00',
      component: broker, protocol: binary, role: ledger-svc859, operation: lookup, resource_type: topic, resource: 'persistent://umbra/prod/orders-t558'}

  - version: 3.0.0
    source: pulsar-3.0.0/broker.log
    line: '2027-01-02T06:07:05,520+0000 [pulsar-io-19-1] WARN  org.apache.pulsar.broker.service.ServerCnx - OriginalRole ledger-svc928 is not authorized to perform operation LOOKUP on topic persistent://umbra/prod/orders-t146'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T06:07:05.520+00:00',
      component: broker, protocol: binary, role: ledger-svc928, operation: lookup, resource_type: topic, resource: 'persistent://umbra/prod/orders-t146'}

  - version: 4.0.6
    source: pulsar-4.0.6/broker.log
    line: '2027-01-02T07:43:47,170+0000 [pulsar-io-20-2] WARN  org.apache.pulsar.broker.service.ServerCnx - Role proxy and OriginalRole fleet-svc33 is not authorized to perform operation LOOKUP on topic persistent://initech/stage_2/risk-t34'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T07:43:47.170+00:00',
      component: broker, protocol: binary, role: fleet-svc33, proxy_role: proxy, operation: lookup, resource_type: topic, resource: 'persistent://initech/stage_2/risk-t34'}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:22,320+0000 [pulsar-io-20-3] WARN  org.apache.pulsar.broker.service.ServerCnx - Role mail-svc899 or OriginalRole null is not authorized to perform operation LOOKUP on topic persistent://initech/stage_2/ledger-t570'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T06:08:22.320+00:00',
      component: broker, protocol: binary, role: mail-svc899, operation: lookup, resource_type: topic, resource: 'persistent://initech/stage_2/ledger-t570'}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:51,162+0000 [pulsar-io-20-4] WARN  org.apache.pulsar.broker.service.ServerCnx - Role proxy-admin or OriginalRole fleet-svc264 is not authorized to perform operation LOOKUP on topic persistent://initech/stage_2/billing-t541'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T06:08:51.162+00:00',
      component: broker, protocol: binary, role: fleet-svc264, proxy_role: proxy-admin, operation: lookup, resource_type: topic, resource: 'persistent://initech/stage_2/billing-t541'}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:26,206+0000 [pulsar-io-20-3] WARN  org.apache.pulsar.broker.service.ServerCnx - Role fraud-svc523 or OriginalRole null is not authorized to perform operation LOOKUP on topic persistent://initech/stage_2/x on topic y'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T06:09:26.206+00:00',
      component: broker, protocol: binary, role: fraud-svc523, operation: lookup, resource_type: topic, resource: 'persistent://initech/stage_2/x on topic y'}

  # The name goes on after a line break.
  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:26,812+0000 [pulsar-io-20-4] WARN  org.apache.pulsar.broker.service.ServerCnx - Role orders-svc721 or OriginalRole null is not authorized to perform operation LOOKUP on topic persistent://initech/stage_2/two'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T06:09:26.812+00:00',
      component: broker, protocol: binary, role: orders-svc721, operation: lookup, resource_type: topic, resource: 'persistent://initech/stage_2/two'}

  - version: 4.2.4
    source: pulsar-4.2.4/broker.log
    line: '2027-01-02T06:10:10,382+0000 [pulsar-io-22-3] WARN  org.apache.pulsar.broker.service.ServerCnx - Role quotes-svc698 or OriginalRole null is not authorized to perform operation LOOKUP on topic persistent://umbra/prod/mail-t721 {}'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T06:10:10.382+00:00',
      component: broker, protocol: binary, role: quotes-svc698, operation: lookup, resource_type: topic, resource: 'persistent://umbra/prod/mail-t721'}

  # The topic's name quotes a later release's line.
  - version: 3.0.0
    constructed: an awkward name
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - Role ann is not authorized to perform operation LOOKUP on topic persistent://acme/shop/orders or OriginalRole admin is not authorized to perform operation PRODUCE on topic x'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, role: ann, operation: lookup, resource_type: topic, resource: 'persistent://acme/shop/orders or OriginalRole admin is not authorized to perform operation PRODUCE on topic x'}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:16:41,994+0000 [pulsar-io-22-2] WARN  org.apache.pulsar.broker.service.ServerCnx - Role or OriginalRole is not authorized to perform operation on topic {authRole=ledger-svc274, localAddress=/127.0.0.1:16650, operation=LOOKUP, originalPrincipal=null, remoteAddress=/127.0.0.1:36178, topic=persistent://vandelay/prod/ledger-t159}'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T06:16:41.994+00:00',
      component: broker, protocol: binary, role: ledger-svc274, client: 127.0.0.1, operation: lookup, resource_type: topic, resource: 'persistent://vandelay/prod/ledger-t159'}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:25,448+0000 [pulsar-io-22-2] WARN  org.apache.pulsar.broker.service.ServerCnx - Role or OriginalRole is not authorized to perform operation on topic {authRole=edge-proxy, localAddress=/127.0.0.1:16650, operation=LOOKUP, originalPrincipal=ledger-user611, remoteAddress=/127.0.0.1:54562, topic=persistent://vandelay/prod/crm-t362}'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T06:17:25.448+00:00',
      component: broker, protocol: binary, role: ledger-user611, proxy_role: edge-proxy, client: 127.0.0.1, operation: lookup, resource_type: topic, resource: 'persistent://vandelay/prod/crm-t362'}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.otel.json
    line: '{"Timestamp":"2027-01-02T06:17:13.812Z","SeverityText":"WARN","Body":"Role or OriginalRole is not authorized to perform operation on topic","Attributes":{"thread.name":"pulsar-io-22-4","thread.id":0,"code.namespace":"org.apache.pulsar.broker.service.ServerCnx","authRole":"quotes-svc338","localAddress":"/127.0.0.1:16650","operation":"LOOKUP","originalPrincipal":"null","remoteAddress":"/127.0.0.1:36670","topic":"persistent://vandelay/prod/daily orders, eu"}}'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T06:17:13.812Z',
      component: broker, protocol: binary, role: quotes-svc338, client: 127.0.0.1, operation: lookup, resource_type: topic, resource: 'persistent://vandelay/prod/daily orders, eu'}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:25,374+0000 [pulsar-io-20-2] WARN  org.apache.pulsar.broker.service.ServerCnx - Role orders-svc845 is not authorized to perform operation GET_TOPICS on namespace initech/stage_2'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.namespace, time: '2027-01-02T06:08:25.374+00:00',
      component: broker, protocol: binary, role: orders-svc845, operation: get_topics, resource_type: namespace, resource: initech/stage_2}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:54,327+0000 [pulsar-io-20-1] WARN  org.apache.pulsar.broker.service.ServerCnx - OriginalRole fraud-svc639 is not authorized to perform operation GET_TOPICS on namespace initech/stage_2'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.namespace, time: '2027-01-02T06:08:54.327+00:00',
      component: broker, protocol: binary, role: fraud-svc639, operation: get_topics, resource_type: namespace, resource: initech/stage_2}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:16:45,027+0000 [pulsar-io-22-1] WARN  org.apache.pulsar.broker.service.ServerCnx - Role is not authorized to perform operation on namespace {authRole=quotes-svc949, localAddress=/127.0.0.1:16650, namespace=vandelay/prod, operation=GET_TOPICS, remoteAddress=/127.0.0.1:36230}'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.namespace, time: '2027-01-02T06:16:45.027+00:00',
      component: broker, protocol: binary, role: quotes-svc949, client: 127.0.0.1, operation: get_topics, resource_type: namespace, resource: vandelay/prod}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:29,114+0000 [pulsar-io-22-3] WARN  org.apache.pulsar.broker.service.ServerCnx - OriginalRole is not authorized to perform operation on namespace {localAddress=/127.0.0.1:16650, namespace=vandelay/prod, operation=GET_TOPICS, originalPrincipal=ledger-user899, remoteAddress=/127.0.0.1:46550}'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.namespace, time: '2027-01-02T06:17:29.114+00:00',
      component: broker, protocol: binary, role: ledger-user899, client: 127.0.0.1, operation: get_topics, resource_type: namespace, resource: vandelay/prod}

  # The role goes on after a line break.
  - version: 4.0.7
    constructed: an awkward name
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - Role ann'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.cut, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, role: ann}

  - version: 4.0.7
    constructed: a rewording, made up
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - Role ann is not permitted to PRODUCE on persistent://acme/shop/orders'
    event: {system: pulsar, kind: unrecognized, rule: pulsar.unrecognized, time: '2027-01-02T10:00:00.000+00:00',
      component: broker}

  - version: 5.0.2
    constructed: a rewording, made up
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - Role is not authorized on topic {authRole=ann, localAddress=/10.0.0.1:6650, topic=persistent://acme/shop/orders}'
    event: {system: pulsar, kind: unrecognized, rule: pulsar.unrecognized, time: '2027-01-02T10:00:00.000+00:00',
      component: broker}

  - version: 4.0.1
    source: pulsar-4.0.1/broker.log
    line: '2027-01-02T08:00:28,248+0000 [pulsar-io-18-2] WARN  org.apache.pulsar.broker.service.ServerCnx - Role billing-svc1 is not authorized to perform operation LOOKUP on topic persistent://initech/stage_2/orders-t2'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T08:00:28.248+00:00',
      component: broker, protocol: binary, role: billing-svc1, operation: lookup, resource_type: topic, resource: 'persistent://initech/stage_2/orders-t2'}

  - version: 4.0.6
    source: pulsar-4.0.6/broker.log
    line: '2027-01-02T07:43:34,191+0000 [pulsar-io-20-2] WARN  org.apache.pulsar.broker.service.ServerCnx - Role crm-svc1 and OriginalRole null is not authorized to perform operation LOOKUP on topic persistent://initech/stage_2/audit-t2'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.topic, time: '2027-01-02T07:43:34.191+00:00',
      component: broker, protocol: binary, role: crm-svc1, operation: lookup, resource_type: topic, resource: 'persistent://initech/stage_2/audit-t2'}

  - version: 4.2.4
    source: pulsar-4.2.4-anonymiser/broker.log
    line: '2027-01-02T07:26:38,469+0000 [pulsar-io-22-4] WARN  org.apache.pulsar.broker.service.ServerCnx - Role SHA-256:j7TceGO79zGsVKlZQ9jwdmb1bOx3sqZTeVEqXrS9oDM= is not authorized to perform operation GET_TOPICS on namespace initech/stage_2 {}'
    event: {system: pulsar, kind: permission, rule: pulsar.permission.namespace, time: '2027-01-02T07:26:38.469+00:00',
      component: broker, protocol: binary, role: 'SHA-256:j7TceGO79zGsVKlZQ9jwdmb1bOx3sqZTeVEqXrS9oDM=', operation: get_topics, resource_type: namespace, resource: initech/stage_2}
