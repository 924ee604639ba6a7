# Failed logins and refreshes, and clients cut off.
format: 1

cases:
  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:35,382+0000 [pulsar-io-20-2] INFO  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:56610] Failed to authenticate: operation=connect, principal=null, reason=Failed to authentication token: JWT strings must contain exactly 2 period characters. Found: 0'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T06:08:35.382+00:00',
      component: broker, protocol: binary, reason: malformed, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:35,987+0000 [pulsar-io-20-3] INFO  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:56624] Failed to authenticate: operation=connect, principal=null, reason=Failed to authentication token: JWT signature does not match locally computed signature. JWT validity cannot be asserted and should not be trusted.'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T06:08:35.987+00:00',
      component: broker, protocol: binary, reason: bad_signature, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:36,593+0000 [pulsar-io-20-4] INFO  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:56636] Failed to authenticate: operation=connect, principal=null, reason=Failed to authentication token: JWT expired at 2023-11-14T22:13:20Z. Current time: 2027-01-02T06:08:36Z, a difference of 98870116591 milliseconds.  Allowed clock skew: 0 milliseconds.'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T06:08:36.593+00:00',
      component: broker, protocol: binary, reason: expired, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:37,200+0000 [pulsar-io-20-1] INFO  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:53952] Failed to authenticate: operation=connect, principal=null, reason=No anonymous role, and no authentication provider configured'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T06:08:37.200+00:00',
      component: broker, protocol: binary, reason: missing, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:46,231+0000 [pulsar-io-20-3] INFO  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:36682] Failed to authenticate: operation=authentication-refresh, principal=risk-brief180, reason=Failed to authentication token: JWT expired at 2027-01-02T06:09:46Z. Current time: 2027-01-02T06:09:46Z, a difference of 230 milliseconds.  Allowed clock skew: 0 milliseconds.'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T06:09:46.231+00:00',
      component: broker, protocol: binary, reason: expired, role: risk-brief180, client: 127.0.0.1}

  - version: 4.0.7
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] ERROR org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Error trying to authenticate: operation=connect, principal=null'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: unknown, client: 10.0.0.7}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:16:54,845+0000 [pulsar-io-22-4] INFO  org.apache.pulsar.broker.service.ServerCnx - Failed to authenticate {exception=Failed to authentication token: Invalid compact JWT string: Compact JWSs must contain exactly 2 period characters, and compact JWEs must contain exactly 4.  Found: 0, operation=connect, principal=null, remoteAddress=/127.0.0.1:33408, topicString=}'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T06:16:54.845+00:00',
      component: broker, protocol: binary, reason: malformed, client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:36,231+0000 [pulsar-io-22-3] INFO  org.apache.pulsar.broker.service.ServerCnx - Failed to authenticate {exception=Failed to authentication token: JWT expired 230 milliseconds ago at 2027-01-02T06:17:36.000Z. Current time: 2027-01-02T06:17:36.230Z. Allowed clock skew: 0 milliseconds., operation=authentication-refresh, principal=billing-brief308, remoteAddress=/127.0.0.1:46584, topicString=}'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T06:17:36.231+00:00',
      component: broker, protocol: binary, reason: expired, role: billing-brief308, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:43,623+0000 [pulsar-io-20-2] WARN  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:36678] Closing connection because client doesn''t support auth credentials refresh'
    event: {system: pulsar, kind: login, rule: pulsar.login.refresh, time: '2027-01-02T06:09:43.623+00:00',
      component: broker, protocol: binary, reason: refresh, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:52,442+0000 [pulsar-io-20-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:39584] Closing connection after timeout on refreshing auth credentials'
    event: {system: pulsar, kind: login, rule: pulsar.login.refresh, time: '2027-01-02T06:09:52.442+00:00',
      component: broker, protocol: binary, reason: refresh, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:48,838+0000 [pulsar-io-20-4] WARN  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:36684] Principal cannot change during an authentication refresh expected=ledger-brief862 got=other'
    event: {system: pulsar, kind: login, rule: pulsar.login.refresh, time: '2027-01-02T06:09:48.838+00:00',
      component: broker, protocol: binary, reason: refresh, role: ledger-brief862, client: 127.0.0.1}

  - version: 3.3.2
    source: pulsar-3.3.2/broker.log
    line: '2027-01-02T07:29:18,409+0000 [pulsar-io-18-4] INFO  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:53030] Cannot revalidate user credential when using proxy and not forwarding the credentials. Closing connection'
    event: {system: pulsar, kind: login, rule: pulsar.login.refresh, time: '2027-01-02T07:29:18.409+00:00',
      component: broker, protocol: binary, reason: refresh, client: 127.0.0.1}

  - version: 4.0.7
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Failed to refresh authentication: {}'
    event: {system: pulsar, kind: login, rule: pulsar.login.refresh, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: refresh, client: 10.0.0.7}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:33,621+0000 [pulsar-io-22-2] WARN  org.apache.pulsar.broker.service.ServerCnx - Closing connection because client doesn''t support auth credentials refresh {localAddress=/127.0.0.1:16650, remoteAddress=/127.0.0.1:46568}'
    event: {system: pulsar, kind: login, rule: pulsar.login.refresh, time: '2027-01-02T06:17:33.621+00:00',
      component: broker, protocol: binary, reason: refresh, client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:38,839+0000 [pulsar-io-22-4] WARN  org.apache.pulsar.broker.service.ServerCnx - Principal cannot change during an authentication refresh {expectedAuthRole=fraud-brief251, localAddress=/127.0.0.1:16650, newAuthRole=other, remoteAddress=/127.0.0.1:46596}'
    event: {system: pulsar, kind: login, rule: pulsar.login.refresh, time: '2027-01-02T06:17:38.839+00:00',
      component: broker, protocol: binary, reason: refresh, role: fraud-brief251, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:08:37,804+0000 [pulsar-web-52-8] WARN  org.apache.pulsar.broker.web.AuthenticationFilter - [127.0.0.1] Failed to authenticate HTTP request: Authentication required'
    event: {system: pulsar, kind: login, rule: pulsar.login.http, time: '2027-01-02T06:08:37.804+00:00',
      component: broker, protocol: http, reason: missing, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/proxy.log
    line: '2027-01-02T06:09:06,473+0000 [pulsar-external-web-5-10] WARN  org.apache.pulsar.broker.web.AuthenticationFilter - [127.0.0.1] Failed to authenticate HTTP request: Authentication required'
    event: {system: pulsar, kind: login, rule: pulsar.login.http, time: '2027-01-02T06:09:06.473+00:00',
      component: proxy, protocol: http, reason: missing, client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:16:57,267+0000 [pulsar-web-64-6] WARN  org.apache.pulsar.broker.web.AuthenticationFilter - Failed to authenticate HTTP request {remoteAddr=127.0.0.1, request=Authentication required}'
    event: {system: pulsar, kind: login, rule: pulsar.login.http, time: '2027-01-02T06:16:57.267+00:00',
      component: broker, protocol: http, reason: missing, client: 127.0.0.1}

  - version: 4.0.7
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-web-40-1] ERROR org.apache.pulsar.broker.web.AuthenticationFilter - [10.0.0.7] Error performing authentication for HTTP'
    event: {system: pulsar, kind: login, rule: pulsar.login.http, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: http, reason: unknown, client: 10.0.0.7}

  - version: 5.0.2
    constructed: from the jar; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-web-40-1] ERROR org.apache.pulsar.broker.web.AuthenticationFilter - Error performing authentication for HTTP {remoteAddr=10.0.0.7}'
    event: {system: pulsar, kind: login, rule: pulsar.login.http, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: http, reason: unknown, client: 10.0.0.7}

  - version: 4.2.4
    source: pulsar-4.2.4/broker.log
    line: '2027-01-02T06:11:14,075+0000 [pulsar-web-56-8] WARN  org.apache.pulsar.websocket.AbstractWebSocketHandler - [127.0.0.1:54598] Failed to authenticated WebSocket client <none> on topic persistent://umbra/prod/quotes-t935: Authentication required {}'
    event: {system: pulsar, kind: login, rule: pulsar.login.websocket, time: '2027-01-02T06:11:14.075+00:00',
      component: broker, protocol: http, reason: missing, resource_type: topic, resource: 'persistent://umbra/prod/quotes-t935', client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:44,379+0000 [pulsar-web-64-3] WARN  org.apache.pulsar.websocket.AbstractWebSocketHandler - Failed to authenticated WebSocket client on topic {client=<none>, message=Authentication required, remoteAddr=127.0.0.1, remotePort=50656, topic=persistent://vandelay/prod/ledger-t620}'
    event: {system: pulsar, kind: login, rule: pulsar.login.websocket, time: '2027-01-02T06:17:44.379+00:00',
      component: broker, protocol: http, reason: missing, resource_type: topic, resource: 'persistent://vandelay/prod/ledger-t620', client: 127.0.0.1}

  # The key `message` stands twice.
  - version: 5.0.2
    source: pulsar-5.0.2/broker.ecs.json
    line: '{"@timestamp":"2027-01-02T06:17:44.379Z","ecs.version":"1.2.0","log.level":"WARN","message":"Failed to authenticated WebSocket client on topic","process.thread.name":"pulsar-web-64-3","log.logger":"org.apache.pulsar.websocket.AbstractWebSocketHandler","client":"<none>","message":"Authentication required","remoteAddr":"127.0.0.1","remotePort":"50656","topic":"persistent://vandelay/prod/ledger-t620"}'
    event: {system: pulsar, kind: login, rule: pulsar.login.websocket, time: '2027-01-02T06:17:44.379Z',
      component: broker, protocol: http, reason: missing, resource_type: topic, resource: 'persistent://vandelay/prod/ledger-t620', client: 127.0.0.1}

  - version: 5.0.2
    constructed: the line above, after a JSON parser kept the second message
    line: '{"@timestamp":"2027-01-02T06:17:44.379Z","log.level":"WARN","message":"Authentication required","log.logger":"org.apache.pulsar.websocket.AbstractWebSocketHandler","remoteAddr":"127.0.0.1","topic":"persistent://vandelay/prod/ledger-t620"}'
    event: {system: pulsar, kind: login, rule: pulsar.login.websocket, time: '2027-01-02T06:17:44.379Z',
      component: broker, protocol: http, reason: missing, resource_type: topic, resource: 'persistent://vandelay/prod/ledger-t620', client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:40,064+0000 [pulsar-15-1] INFO  org.apache.pulsar.broker.service.Producer - [risk-gone588] is not allowed to produce on topic [persistent://initech/stage_2/risk-t434] anymore'
    event: {system: pulsar, kind: revocation, rule: pulsar.revocation.producer, time: '2027-01-02T06:09:40.064+00:00',
      component: broker, protocol: binary, role: risk-gone588, operation: produce, resource_type: topic, resource: 'persistent://initech/stage_2/risk-t434'}

  - version: 4.0.7
    source: pulsar-4.0.7/broker.log
    line: '2027-01-02T06:09:41,017+0000 [pulsar-15-1] INFO  org.apache.pulsar.broker.service.Consumer - [billing-gone176] is not allowed to consume from topic [persistent://initech/stage_2/stock-t345] anymore'
    event: {system: pulsar, kind: revocation, rule: pulsar.revocation.consumer, time: '2027-01-02T06:09:41.017+00:00',
      component: broker, protocol: binary, role: billing-gone176, operation: consume, resource_type: topic, resource: 'persistent://initech/stage_2/stock-t345'}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:30,064+0000 [broker-topic-workers-OrderedExecutor-1-0] INFO  org.apache.pulsar.broker.service.Producer - Not allowed to produce on topic anymore {appId=audit-gone195, cnx=[id: 0xb596d3d9, L:/127.0.0.1:16650 - R:/127.0.0.1:46556] [SR:127.0.0.1, state:Connected], producerId=1, producerName=standalone-0-12, topic=persistent://vandelay/prod/crm-t447}'
    event: {system: pulsar, kind: revocation, rule: pulsar.revocation.producer, time: '2027-01-02T06:17:30.064+00:00',
      component: broker, protocol: binary, role: audit-gone195, operation: produce, resource_type: topic, resource: 'persistent://vandelay/prod/crm-t447'}

  - version: 5.0.2
    source: pulsar-5.0.2/broker.log
    line: '2027-01-02T06:17:31,012+0000 [broker-topic-workers-OrderedExecutor-0-0] INFO  org.apache.pulsar.broker.service.Consumer - Not allowed to consume from topic anymore {appId=billing-gone539, cnx=[id: 0x4d22f05d, L:/127.0.0.1:16650 - R:/127.0.0.1:46564] [SR:127.0.0.1, state:Connected], consumerId=1, consumerName=, subscription=sub, topic=persistent://vandelay/prod/billing-t711}'
    event: {system: pulsar, kind: revocation, rule: pulsar.revocation.consumer, time: '2027-01-02T06:17:31.012+00:00',
      component: broker, protocol: binary, role: billing-gone539, operation: consume, resource_type: topic, resource: 'persistent://vandelay/prod/billing-t711', subscription: sub}

  - version: 2.11.0
    constructed: from the jar of a release that was not run
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Authentication failed: Failed to authentication token: JWT expired at 2027-01-02T09:00:00Z '
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: expired, client: 10.0.0.7}

  - version: 2.6.2
    constructed: from the jar of a release that was not run
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Unable to authenticate: No token credentials passed'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: missing, client: 10.0.0.7}

  - version: 2.4.2
    constructed: from the jar of a release that was not run
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Unable to authenticate '
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: unknown, client: 10.0.0.7}

  - version: 4.0.8
    constructed: from the jar of the OpenID provider, which was not run
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] INFO  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Failed to authenticate: operation=connect, principal=null, reason=Issuer not allowed: https://id.example.org'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: bad_credentials, client: 10.0.0.7}

  - version: 4.0.8
    constructed: from the jar of the OpenID provider, which was not run
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] INFO  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Failed to authenticate: operation=connect, principal=null, reason=Unable to decode JWT: The token was expected to have 3 parts'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: malformed, client: 10.0.0.7}

  - version: 4.0.7
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Got exception io.netty.handler.codec.DecoderException: io.netty.handler.ssl.ReferenceCountedOpenSslEngine$OpenSslHandshakeException: error:100000c0:SSL routines:OPENSSL_internal:PEER_DID_NOT_RETURN_A_CERTIFICATE'
    event: {system: pulsar, kind: login, rule: pulsar.login.tls, time: '2027-01-02T10:00:00.000+00:00',
      component: broker, protocol: binary, reason: tls, client: 10.0.0.7}

  - version: 4.0.7
    constructed: a connection that broke, which is no failed login
    line: '2027-01-02T10:00:00,000+0000 [pulsar-io-4-1] WARN  org.apache.pulsar.broker.service.ServerCnx - [/10.0.0.7:40100] Got exception io.netty.channel.unix.Errors$NativeIoException: recvAddress(..) failed: Connection reset by peer'
    event: none

  - version: 4.0.7
    source: pulsar-4.0.7-mtls/broker.log
    line: '2027-01-02T07:24:49,596+0000 [pulsar-io-20-4] WARN  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:44370] Got exception io.netty.handler.codec.DecoderException: javax.net.ssl.SSLHandshakeException: General OpenSslEngine problem'
    event: {system: pulsar, kind: login, rule: pulsar.login.tls, time: '2027-01-02T07:24:49.596+00:00',
      component: broker, protocol: binary, reason: tls, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7-mtls/broker.log
    line: '2027-01-02T07:24:48,112+0000 [pulsar-io-20-2] INFO  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:44364] Failed to authenticate: operation=connect, principal=null, reason=Failed to get TLS certificates from client'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T07:24:48.112+00:00',
      component: broker, protocol: binary, reason: tls, client: 127.0.0.1}

  - version: 5.0.2
    source: pulsar-5.0.2-mtls/broker.log
    line: '2027-01-02T07:47:28,824+0000 [pulsar-io-22-2] WARN  org.apache.pulsar.broker.service.ServerCnx - Got exception {cause=io.netty.handler.codec.DecoderException: javax.net.ssl.SSLHandshakeException: (certificate_unknown) PKIX path building failed: sun.security.provider.certpath.SunCertPathBuilderException: unable to find valid certification path to requested target'
    event: {system: pulsar, kind: login, rule: pulsar.login.tls, time: '2027-01-02T07:47:28.824+00:00',
      component: broker, protocol: binary, reason: tls}

  - version: 4.0.7
    source: pulsar-4.0.7-basic/broker.log
    line: '2027-01-02T07:19:20,987+0000 [pulsar-io-20-2] INFO  org.apache.pulsar.broker.service.ServerCnx - [/127.0.0.1:38260] Failed to authenticate: operation=connect, principal=null, reason=Unknown user or invalid password'
    event: {system: pulsar, kind: login, rule: pulsar.login.binary, time: '2027-01-02T07:19:20.987+00:00',
      component: broker, protocol: binary, reason: bad_credentials, client: 127.0.0.1}
