# What `denylog drift` knows of the brokers' jars, beyond the rules. docs/upgrades.md describes it.
format: 1

# Where a broker's classes are. Clients, tools and libraries lie elsewhere.
packages:
  pulsar:
    - org.apache.pulsar.broker
    - org.apache.pulsar.functions.worker
    - org.apache.pulsar.proxy
    - org.apache.pulsar.websocket
  kafka:
    - kafka.controller
    - kafka.coordinator
    - kafka.network
    - kafka.security
    - kafka.server
    - org.apache.kafka.common.network
    - org.apache.kafka.controller
    - org.apache.kafka.coordinator
    - org.apache.kafka.metadata
    - org.apache.kafka.network
    - org.apache.kafka.security
    - org.apache.kafka.server

# These words, in upper or lower case, make a log statement a refusal in any of those classes.
# In a class that the rules watch, so does their own vocabulary, and so does likeness to a rule.
refusals:
  - not authorized
  - not authorised
  - unauthorized
  - unauthorised
  - failed to authenticate
  - unable to authenticate
  - failed authentication
  - authentication failed
  - authorization failed
  - failed to authorize
  - denied
  - not allowed to
  - not permitted
  - not a super
  - not super
  - no permission
  - have permission

# Statements with such words that refuse no client: the words, and why.
harmless:
  'Please redo the lookup. Request is denied': The topic has moved to another broker.
  'Not allowed to create subscription': A namespace's policy, the same for every role.
  'Failed to authorize [': The functions worker could not read a tenant, and answers 500.
  'not superuser to update on worker leader': A call between workers, which the request log counts.
  'Broker is not authorized to send Alter': An echo of a denial that the controller logs.
  'directory assignments because authentication failed': An echo of a login that the controller refused.

# A wording is looked for in the classes that its rule's loggers name, except for these. Each is
# known by words of its message, and the first that fits holds.
homes:
  - words: ' is Denied operation = '
    classes: [org.apache.kafka.metadata.authorizer.StandardAuthorizerData]
  - words: resourceRefCount
    classes: [kafka.security.authorizer.AclAuthorizer]
  - words: ' is Denied Operation = '
    classes: [kafka.security.auth.SimpleAclAuthorizer]
  # The start of another wording, cut off by a line break.
  - words: '|Role|OriginalRole> {role:token}'
    classes: []
  # An exception's text, which a JSON parser puts in the message's place.
  - words: '<Authentication required|'
    classes: []

# Classes that log under a name which they neither have nor hold.
inherited_loggers:
  kafka.security.auth.SimpleAclAuthorizer: kafka.authorizer.logger

# Releases whose jars were not to be had, and that may or may not have a wording. Its variant claims
# them, so that --broker-version loses no line, but drift does not miss it there.
unsure:
  - {system: pulsar, words: '', versions: '2'}
  - {system: pulsar, words: '{role} is not authorized to perform operation {operation:word} on topic', versions: '3.0.14 - 3.0, 3.3.9 - 3.3'}
  - {system: pulsar, words: a namespace not exists, versions: '3.0.3 - 3.0.6, 3.2.4 - 3.3.1'}
  - {system: pulsar, words: 'Client with role [{role}]', versions: '3.0.1 - 3.3.4'}

# A jar with the first class should hold the others. Elsewhere a missing class is in another jar.
neighbours:
  org.apache.pulsar.broker.service.BrokerService:
    - org.apache.pulsar.broker.service.Consumer
    - org.apache.pulsar.broker.service.Producer
    - org.apache.pulsar.broker.service.ServerCnx
  org.apache.pulsar.broker.authentication.AuthenticationService:
    - org.apache.pulsar.broker.authorization.AuthorizationService
    - org.apache.pulsar.broker.web.AuthenticationFilter
  org.apache.pulsar.proxy.server.ProxyService:
    - org.apache.pulsar.proxy.server.DirectProxyHandler
    - org.apache.pulsar.proxy.server.ProxyConnection
  org.apache.kafka.common.network.Selectable:
    - org.apache.kafka.common.network.Selector

# Classes whose logger puts a tag before each message.
tags:
  org.apache.kafka.common.network.Selector: '[SocketServer {}] '

# Words that a rule depends on besides its statement, and the class that should hold them.
clues:
  - {rule: kafka.login, words: '[SocketServer ', class: kafka.network.SocketServer}
  - rule: pulsar.request.role_pair
    words: without valid proxy role
    class: org.apache.pulsar.broker.authorization.AuthorizationService
