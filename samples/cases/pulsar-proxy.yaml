# The proxy's own failures and its echoes.
format: 1

cases:
  # The reason is on the next line.
  - version: 4.0.7
    source: pulsar-4.0.7/proxy.log
    line: '2027-01-02T06:09:03,971+0000 [pulsar-proxy-io-2-4] WARN  org.apache.pulsar.proxy.server.ProxyConnection - [/127.0.0.1:52122] Unable to authenticate: '
    event: {system: pulsar, kind: login, rule: pulsar.proxy.login, time: '2027-01-02T06:09:03.971+00:00',
      component: proxy, protocol: binary, reason: unknown, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/proxy.ecs.json
    line: '{"@timestamp":"2027-01-02T06:09:03.971Z","ecs.version":"1.2.0","log.level":"WARN","message":"[/127.0.0.1:52122] Unable to authenticate: ","process.thread.name":"pulsar-proxy-io-2-4","log.logger":"org.apache.pulsar.proxy.server.ProxyConnection","error.type":"javax.naming.AuthenticationException","error.message":"Failed to authentication token: JWT strings must contain exactly 2 period characters. Found: 0","error.stack_trace":"javax.naming.AuthenticationException: Failed to authentication token: JWT strings must contain exactly 2 period characters. Found: 0\n\tat org.apache.pulsar.broker.authentication.AuthenticationProviderToken.authenticateToken(AuthenticationProviderToken.java:271)\n\tat org.apache.pulsar.broker.authentication.AuthenticationProviderToken$TokenAuthenticationState.checkExpiration(AuthenticationProviderToken.java:409)\n\tat org.apache.pulsar.broker.authentication.AuthenticationProviderToken$TokenAuthenticationState.authenticate(AuthenticationProviderToken.java:403)\n\tat org.apache.pulsar.broker.authentication.AuthenticationState.authenticateAsync(AuthenticationState.java:69)\n\tat org.apache.pulsar.proxy.server.ProxyConnection.doAuthentication(ProxyConnection.java:467)\n\tat org.apache.pulsar.proxy.server.ProxyConnection.handleConnect(ProxyConnection.java:658)\n\tat org.apache.pulsar.common.protocol.PulsarDecoder.channelRead(PulsarDecoder.java:182)\n\tat org.apache.pulsar.proxy.server.ProxyConnection.channelRead(ProxyConnection.java:279)\n\tat io.netty.channel.AbstractChannelHandlerContext.invokeChannelRead(AbstractChannelHandlerContext.java:444)\n\tat io.netty.channel.AbstractChannelHandlerContext.invokeChannelRead(AbstractChannelHandlerContext.java:420)\n\tat io.netty.channel.AbstractChannelHandlerContext.fireChannelRead(AbstractChannelHandlerContext.java:412)\n\tat io.netty.handler.codec.ByteToMessageDecoder.fireChannelRead(ByteToMessageDecoder.java:346)\n\tat io.netty.handler.codec.ByteToMessageDecoder.channelRead(ByteToMessageDecoder.java:318)\n\tat io.netty.channel.AbstractChannelHandlerContext.invokeChannelRead(AbstractChannelHandlerContext.java:444)\n\tat io.netty.channel.AbstractChannelHandlerContext.invokeChannelRead(AbstractChannelHandlerContext.java:420)\n\tat io.netty.channel.AbstractChannelHandlerContext.fireChannelRead(AbstractChannelHandlerContext.java:412)\n\tat io.netty.handler.timeout.IdleStateHandler.channelRead(IdleStateHandler.java:289)\n\tat io.netty.channel.AbstractChannelHandlerContext.invokeChannelRead(AbstractChannelHandlerContext.java:442)\n\tat io.netty.channel.AbstractChannelHandlerContext.invokeChannelRead(AbstractChannelHandlerContext.java:420)\n\tat io.netty.channel.AbstractChannelHandlerContext.fireChannelRead(AbstractChannelHandlerContext.java:412)\n\tat io.netty.handler.flush.FlushConsolidationHandler.channelRead(FlushConsolidationHandler.java:152)\n\tat io.netty.channel.AbstractChannelHandlerContext.invokeChannelRead(AbstractChannelHandlerContext.java:442)\n\tat io.netty.channel.AbstractChannelHandlerContext.invokeChannelRead(AbstractChannelHandlerContext.java:420)\n\tat io.netty.channel.AbstractChannelHandlerContext.fireChannelRead(AbstractChannelHandlerContext.java:412)\n\tat io.netty.channel.DefaultChannelPipeline$HeadContext.channelRead(DefaultChannelPipeline.java:1357)\n\tat io.netty.channel.AbstractChannelHandlerContext.invokeChannelRead(AbstractChannelHandlerContext.java:440)\n\tat io.netty.channel.AbstractChannelHandlerContext.invokeChannelRead(AbstractChannelHandlerContext.java:420)\n\tat io.netty.channel.DefaultChannelPipeline.fireChannelRead(DefaultChannelPipeline.java:868)\n\tat io.netty.channel.epoll.AbstractEpollStreamChannel$EpollStreamUnsafe.epollInReady(AbstractEpollStreamChannel.java:799)\n\tat io.netty.channel.epoll.EpollEventLoop.processReady(EpollEventLoop.java:501)\n\tat io.netty.channel.epoll.EpollEventLoop.run(EpollEventLoop.java:399)\n\tat io.netty.util.concurrent.SingleThreadEventExecutor$4.run(SingleThreadEventExecutor.java:998)\n\tat io.netty.util.internal.ThreadExecutorMap$2.run(ThreadExecutorMap.java:74)\n\tat io.netty.util.concurrent.FastThreadLocalRunnable.run(FastThreadLocalRunnable.java:30)\n\tat java.base/java.lang.Thread.run(Thread.java:840)\n"}'
    event: {system: pulsar, kind: login, rule: pulsar.proxy.login, time: '2027-01-02T06:09:03.971Z',
      component: proxy, protocol: binary, reason: malformed, client: 127.0.0.1}

  - version: 4.0.6
    constructed: an editor or agent trimmed the last space
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.ProxyConnection - [/10.0.0.7:40100] Unable to authenticate:'
    event: {system: pulsar, kind: login, rule: pulsar.proxy.login, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: unknown, client: 10.0.0.7}

  - version: 5.0.2
    constructed: inferred; no Pulsar 5 proxy was at hand
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.ProxyConnection - Unable to authenticate {remoteAddress=/10.0.0.7:40100}'
    event: {system: pulsar, kind: login, rule: pulsar.proxy.login, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: unknown, client: 10.0.0.7}

  - version: 4.0.6
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.ProxyConnection - [/10.0.0.7:40100] Closing connection because auth credentials refresh is disabled'
    event: {system: pulsar, kind: login, rule: pulsar.proxy.refresh, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: refresh, client: 10.0.0.7}

  - version: 4.0.6
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.ProxyConnection - [/10.0.0.7:40100] Failed to refresh authentication: {}'
    event: {system: pulsar, kind: login, rule: pulsar.proxy.refresh, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: refresh, client: 10.0.0.7}

  - version: 5.0.2
    constructed: inferred; no Pulsar 5 proxy was at hand
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.ProxyConnection - Closing connection after timeout on refreshing auth credentials {remoteAddress=/10.0.0.7:40100}'
    event: {system: pulsar, kind: login, rule: pulsar.proxy.refresh, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: refresh, client: 10.0.0.7}

  - version: 4.0.7
    source: pulsar-4.0.7/proxy.log
    line: '2027-01-02T06:09:55,700+0000 [pulsar-proxy-io-2-2] WARN  org.apache.pulsar.proxy.server.ProxyConnection - [/127.0.0.1:59702] Target broker ''127.0.0.1:16658'' cannot be validated. Given port in ''127.0.0.1:16658'' isn''t allowed.. authenticated with token role app.'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.target, time: '2027-01-02T06:09:55.700+00:00',
      component: proxy, protocol: binary, reason: target_denied, role: app, resource: '127.0.0.1:16658', client: 127.0.0.1}

  - version: 4.0.6
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.ProxyConnection - [/10.0.0.7:40100] Target broker ''broker-2:6650'' isn''t available. authenticated with token role ann.'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.target, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: target_unavailable, role: ann, resource: 'broker-2:6650', client: 10.0.0.7}

  - version: 4.0.6
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] ERROR org.apache.pulsar.proxy.server.ProxyConnection - [/10.0.0.7:40100] Error validating target broker ''broker-2:6650''. authenticated with token role ann.'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.target, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: target_invalid, role: ann, resource: 'broker-2:6650', client: 10.0.0.7}

  - version: 5.0.2
    constructed: inferred; no Pulsar 5 proxy was at hand
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.ProxyConnection - Target broker cannot be validated {remoteAddress=/10.0.0.7:40100}'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.target, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: target_denied, client: 10.0.0.7}

  - version: 5.0.2
    constructed: inferred; no Pulsar 5 proxy was at hand
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.ProxyConnection - Target broker isn''t available {remoteAddress=/10.0.0.7:40100}'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.target, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: target_unavailable, client: 10.0.0.7}

  - version: 5.0.2
    constructed: inferred; no Pulsar 5 proxy was at hand
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.ProxyConnection - Error validating target broker {remoteAddress=/10.0.0.7:40100}'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.target, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: target_invalid, client: 10.0.0.7}

  - version: 4.0.7
    source: pulsar-4.0.7/proxy.log
    line: '2027-01-02T06:09:56,307+0000 [pulsar-proxy-io-2-3] WARN  org.apache.pulsar.proxy.server.DirectProxyHandler - [[id: 0x27de6031, L:/127.0.0.1:16651 - R:/127.0.0.1:59718]] Establishing connection to /127.0.0.1:16659 (127.0.0.1:16659) failed. Closing inbound channel.'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.backend, time: '2027-01-02T06:09:56.307+00:00',
      component: proxy, protocol: binary, reason: connect_failed, resource: '127.0.0.1:16659'}

  - version: 4.0.6
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.DirectProxyHandler - [[id: 0x27de6031, L:/10.0.0.2:6650 - R:/10.0.0.7:40100]] Failed to parse broker host ''broker-2'''
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.backend, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: target_invalid, resource: broker-2}

  - version: 4.0.6
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.DirectProxyHandler - [[id: 0x27de6031, L:/10.0.0.2:6650 - R:/10.0.0.7:40100]] [[id: 0x27de6031, L:/10.0.0.2:6650 - R:/10.0.0.7:40100]] Caught exception: Connection reset'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.backend, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: connection_error}

  - version: 5.0.2
    constructed: from the source in development; no Pulsar 5 proxy was at hand
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.DirectProxyHandler - Establishing connection failed. Closing inbound channel. {brokerHost=broker-1:6650, channel=[id: 0x1f2e3d4c, L:/10.0.0.1:6650 - R:/10.0.0.7:40100], targetAddress=broker-1/10.0.0.2:6650}'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.backend, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: connect_failed, resource: 'broker-1:6650'}

  - version: 5.0.2
    constructed: from the source in development; no Pulsar 5 proxy was at hand
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.DirectProxyHandler - Failed to parse broker host {brokerHost=broker-1, channel=[id: 0x1f2e3d4c, L:/10.0.0.1:6650 - R:/10.0.0.7:40100]}'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.backend, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: target_invalid, resource: broker-1}

  - version: 5.0.2
    constructed: from the source in development; no Pulsar 5 proxy was at hand
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.DirectProxyHandler - Caught exception {inbound=[id: 0x1f2e3d4c, L:/10.0.0.1:6650 - R:/10.0.0.7:40100], outbound=null}'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.backend, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, reason: connection_error}

  - version: 4.0.6
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.LookupProxyHandler - [/10.0.0.7:40100] Failed to get next active broker No active broker is available'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.discovery, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, reason: no_broker, client: 10.0.0.7}

  - version: 5.0.2
    constructed: from the source in development; no Pulsar 5 proxy was at hand
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.LookupProxyHandler - Failed to get next active broker {clientAddress=/10.0.0.7:40100, e=No active broker is available}'
    event: {system: pulsar, kind: proxy, rule: pulsar.proxy.discovery, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, reason: no_broker, client: 10.0.0.7}

  - version: 4.0.7
    source: pulsar-4.0.7/proxy.log
    line: '2027-01-02T06:08:51,165+0000 [pulsar-proxy-io-2-4] WARN  org.apache.pulsar.proxy.server.LookupProxyHandler - [/127.0.0.1:59132] Failed to lookup topic persistent://initech/stage_2/billing-t541: {"errorMsg":"Client is not authorized to Lookup","reqId":3868904869686099174, "remote":"127.0.0.1/127.0.0.1:16650", "local":"/127.0.0.1:51220"}'
    event: {system: pulsar, kind: detail, rule: pulsar.proxy.echo, time: '2027-01-02T06:08:51.165+00:00',
      component: proxy, protocol: binary, request: lookup, resource: 'persistent://initech/stage_2/billing-t541', client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7/proxy.log
    line: '2027-01-02T06:08:51,817+0000 [pulsar-proxy-io-2-4] WARN  org.apache.pulsar.proxy.server.LookupProxyHandler - [persistent://initech/stage_2/crm-t176] failed to get Partitioned metadata : {"errorMsg":"Client is not authorized to Get Partition Metadata","reqId":3241289928056607782, "remote":"127.0.0.1/127.0.0.1:16650", "local":"/127.0.0.1:51232"}'
    event: {system: pulsar, kind: detail, rule: pulsar.proxy.echo, time: '2027-01-02T06:08:51.817+00:00',
      component: proxy, protocol: binary, request: partition_metadata, resource: 'persistent://initech/stage_2/crm-t176'}

  - version: 4.0.7
    source: pulsar-4.0.7/proxy.log
    line: '2027-01-02T06:08:54,329+0000 [pulsar-proxy-io-2-3] WARN  org.apache.pulsar.proxy.server.LookupProxyHandler - [/127.0.0.1:59198] Failed to get TopicsOfNamespace initech/stage_2: {"errorMsg":"Client is not authorized to GetTopicsOfNamespace","reqId":3267285238096536924, "remote":"127.0.0.1/127.0.0.1:16650", "local":"/127.0.0.1:51258"}'
    event: {system: pulsar, kind: detail, rule: pulsar.proxy.echo, time: '2027-01-02T06:08:54.329+00:00',
      component: proxy, protocol: binary, request: list_topics, resource: initech/stage_2, client: 127.0.0.1}

  - version: 4.0.6
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.LookupProxyHandler - [/10.0.0.7:40100] Failed to get schema persistent://acme/shop/orders: {}'
    event: {system: pulsar, kind: detail, rule: pulsar.proxy.echo, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, request: get_schema, resource: 'persistent://acme/shop/orders', client: 10.0.0.7}

  - version: 4.0.7
    source: pulsar-4.0.7/proxy.log
    line: '2027-01-02T06:08:54,328+0000 [pulsar-proxy-io-2-3] WARN  org.apache.pulsar.client.impl.ClientCnx - [id: 0x18279a2a, L:/127.0.0.1:51258 - R:127.0.0.1/127.0.0.1:16650] Received error from server: Client is not authorized to GetTopicsOfNamespace'
    event: {system: pulsar, kind: detail, rule: pulsar.client.echo, time: '2027-01-02T06:08:54.328+00:00',
      component: proxy, protocol: binary}

  - version: 4.0.6
    constructed: from the source; no scenario causes it
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] ERROR org.apache.pulsar.proxy.stats.ProxyStats - Client with role [ann] is not authorized to get connection stats'
    event: {system: pulsar, kind: detail, rule: pulsar.proxy.stats, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: http, role: ann}

  - version: 5.0.2
    constructed: from the source in development; no Pulsar 5 proxy was at hand
    line: '2027-01-02T10:00:00,000+0000 [pulsar-proxy-io-2-1] WARN  org.apache.pulsar.proxy.server.LookupProxyHandler - Failed to lookup topic {clientAddress=/10.0.0.7:40100, exception=Client is not authorized to Lookup, topic=persistent://acme/shop/orders}'
    event: {system: pulsar, kind: detail, rule: pulsar.proxy.echo, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: binary, request: lookup, resource: 'persistent://acme/shop/orders', client: 10.0.0.7}

  - version: 5.0.2
    constructed: from the source in development; no Pulsar 5 proxy was at hand
    line: '2027-01-02T10:00:00,000+0000 [pulsar-external-web-5-1] ERROR org.apache.pulsar.proxy.stats.ProxyStats - Client with role [] is not authorized to {action=metrics, authParams=ann}'
    event: {system: pulsar, kind: detail, rule: pulsar.proxy.stats, time: '2027-01-02T10:00:00.000+00:00',
      component: proxy, protocol: http, role: ann}

  - version: 3.3.2
    source: pulsar-3.3.2/proxy.log
    line: '2027-01-02T07:29:06,482+0000 [pulsar-proxy-io-2-3] WARN  org.apache.pulsar.proxy.server.ProxyConnection - [/127.0.0.1:50964] Closing connection because client doesn''t support auth credentials refresh'
    event: {system: pulsar, kind: login, rule: pulsar.proxy.refresh, time: '2027-01-02T07:29:06.482+00:00',
      component: proxy, protocol: binary, reason: refresh, client: 127.0.0.1}

  - version: 4.0.7
    source: pulsar-4.0.7-mtls/proxy.log
    line: '2027-01-02T07:24:56,955+0000 [pulsar-proxy-io-2-4] WARN  org.apache.pulsar.proxy.server.ProxyConnection - [/127.0.0.1:52684] Got exception DecoderException : Message: javax.net.ssl.SSLHandshakeException: General OpenSslEngine problem State: Init'
    event: {system: pulsar, kind: login, rule: pulsar.proxy.tls, time: '2027-01-02T07:24:56.955+00:00',
      component: proxy, protocol: binary, reason: tls, client: 127.0.0.1}
