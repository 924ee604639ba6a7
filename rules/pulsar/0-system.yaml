# What holds for all of Pulsar's rules. The other files are read after this one, in name order.
format: 1
system: pulsar

# Short literals that each cover many wordings. Earlier ones are tried first.
# A search is quickest when their first four characters are rare in logs, or shared among them.
prefilter:
  - uthorized
  - to authenticate
  - '" 401'
  - '" 403'
  - allowed to
  - refresh
  - ailed
  - super user
  - arget broker
  - enied
  - 'Role '
  - Illegal comb
  - revalidate
  - uthentication for HTTP
  - uthorised
  - uthentication required
  - t exception

vocabulary:
  - ot authorized
  - ot authorised
  - nauthorized
  - to authenticate
  - uthentication failed
  - uthorization failed
  - not allowed to
  - Not allowed to
  - longer allowed to
  - not permitted
  - orbidden
  - denied
  - Denied

log_files:
  - /pulsar/logs/pulsar-broker*.log
  - /pulsar/logs/pulsar-proxy*.log
  - /pulsar/logs/pulsar-standalone*.log
  - /opt/pulsar/logs/pulsar-broker*.log
  - /opt/pulsar/logs/pulsar-proxy*.log
  - /opt/pulsar/logs/pulsar-standalone*.log
proxy_threads: [pulsar-external-web, pulsar-proxy]
topic_label: '{resource:last}-partition-{_:number}'

echoes:
  - org.apache.pulsar.client
  - PulsarClientException
  - PulsarAdminException
  - AuthorizationError
  - AuthenticationError
  - Received error from server
  - '"errorMsg":"'
broker_line: >-
  The broker that served the request logs the refusal from ServerCnx ("Client is not authorized
  to ..."), or an HTTP one in its request log. A login that fails at a proxy is in the proxy's log.

maps:
  pulsar_login:
    from: [why, cause]
    to: reason
    values:
      expired: [JWT expired, has expired, Token expired, token expired]
      bad_signature: [signature, Signature, signing key, verification key, does not match Public Key, does not match JWT]
      malformed: [period characters, Malformed, malformed, Unable to read, Invalid compact, Base64, base64, decode JWT, decoding JWT, Invalid token string, Invalid signed text, to be started with, Authorization header]
      missing: [No anonymous role, Authentication required, No token, Blank token, does not have, null or empty, token is null, is empty, method missing, Unsupported authentication m]
      tls: [TLS certificate]
      bad_credentials: [invalid password, Unknown user, udience, Issuer not allowed, invalid claim, Domain mismatch, Not Authenticated]
  pulsar_request:
    from: request
    to: request
    values:
      produce: [producer]
      subscribe: [subscribing]
      partition_metadata: [artition]
      list_topics: [get_topics_of_namespace]
      watch_topics: [watch_topic_list]
  pulsar_role_pair:
    from: why
    to: reason
    values:
      untrusted_proxy: [without valid proxy role]
