# What the report says of each cause. A {name} is filled in.

already_fixed: By the state that was read, the cluster allows this now.
other_system: The system's own tools give this access.
unusable_name: '{why}, so no command is given. Find the client, and the name that it should use.'
probing.role: >-
  One role tried many resources in a burst. Grant nothing yet: find who holds its credentials, and
  replace them if nobody knows of this. For a known client, --probing 0 gives the grants.
probing.client: >-
  One address tried many resources in a burst. Grant nothing yet: find what runs there, and which
  credentials it has. For a gateway that many clients share, --probing 0 gives the grants.

login_failed.expired: The credentials have expired. Issue new ones, and have the client renew them.
login_failed.bad_signature: >-
  The token was signed with another key than the server's: it is another cluster's, or older than
  a change of keys.
login_failed.malformed: >-
  What the client sent is not a token. Look for a file's name, a prefix or a line break in its place.
login_failed.missing: The client sent no credentials that the server could use.
login_failed.bad_credentials: The name, password or audience is wrong.
login_failed.tls: >-
  The TLS handshake or the client's certificate failed. Check that the client uses TLS on this
  port, and that each side trusts the other's issuer.
login_failed.protocol: The client does not speak this listener's security protocol or SASL mechanism.
login_failed.refresh: >-
  An open connection's credentials could not be renewed. The client must supply fresh ones, for
  the same role.
login_failed.unknown: The credentials were refused. Any reason is in the log, at or below this line.

proxy_error.target_denied: >-
  The proxy may not connect to this broker. Check brokerProxyAllowedHostNames, -IPAddresses and
  -TargetPorts in proxy.conf.
proxy_error.no_broker: The proxy found no broker. Check its broker URLs, and that a broker is up.
proxy_error.unknown: The proxy could not reach a broker. Check that it is up, and its advertised address.

# Pulsar
missing_grant: The role has no grant for this.
transaction_coordinator: >-
  A client with transactions on must look up their coordinator. Grant that, or switch transactions
  off in the client.
proxy_lacks_grant: The proxy's own role, {proxy_role}, needs the grant as well as its client.
revoked: The grant was removed while the client was connected. Restore it only if that was a mistake.
admin_denied: This admin call needs a grant.
wildcard_mismatch: >-
  The grant to {pattern} does not cover this role: Pulsar takes one * at the start or at the end.
wildcards_disabled: >-
  The grant to {pattern} needs authorizationAllowWildcardsMatching=true in broker.conf, which
  would switch on every wildcard grant. Granting the role itself is narrower.
wrong_namespace: >-
  The role has this grant on {others}, and none on {namespace}. Check first that the client names
  the right namespace.
note.wildcards_unknown: If that is set, this is already fixed; --broker-conf tells.
note.super_user_unknown: If it is a super user, this is already fixed; --broker-conf tells.
note.either: The log cannot tell a producer from a consumer here, so run one of these grants.
note.initial_subscription: A producer that creates an initial subscription needs consume too.
note.together: A grant replaces the one before, so this has all that the role was refused here.
note.as_proxy: This is a proxy's role, so it may be the unnamed client behind it that lacks the grant.
note.anonymous: If that is the anonymousUserRole, the grant is for everybody who has no credentials.
note.runs_code: With it the role can run its own code on the cluster.
note.kept: The command keeps {actions}, which it has now.
note.proxy_too: The proxy's role, {proxy_role}, was refused as well.
note.proxy_maybe: The proxy's role, {proxy_role}, needs the grant too unless it is a super user.
note.no_topic: The line that names the topic is not in these logs.
note.space: >-
  pulsar-admin can store a space in a role as +. If it does, POST the actions as a JSON list to
  {path} instead.
note.unusable: '{why}, so no grant is given.'

admin.tenant: >-
  No grant gives this: it takes an admin of the tenant, who may do anything in it.
admin.super_user: This needs a role in superUserRoles, or for some calls a tenant admin. No grant gives it.
admin.function: This needs a tenant admin, or the action functions, sources or sinks on the namespace.
admin.nameless: >-
  The log does not name the caller. Some endpoints never do, and on Pulsar 5 none does: find it by
  its address.
admin.cve_policies: >-
  Produce or consume was enough to change a topic's policies until the fix for CVE-2024-28098
  (3.0.3, 3.1.3, 3.2.1), so an upgrade may have started this.
admin.cve_management: >-
  The fix for CVE-2024-29834 (3.0.4, 3.2.2) tightened this call, so an upgrade may have started this.

subscription_reserved: The subscription {subscription} is reserved for other roles.
subscription_reserved.unknown: >-
  Use another subscription, or run grant-subscription-permission with {role} and every role now
  listed, since it replaces the list. With --permissions the report writes that command.
subscription_prefix: >-
  The namespace wants a subscription's name to start with the role, as in {role}-NAME. Rename the
  client's subscription.
untrusted_proxy: >-
  {proxy_role} acts for other roles and is not in proxyRoles. If it is your proxy, add it there in
  broker.conf and restart the brokers; a role in that list can act as any client.
proxy_role_misused: >-
  A role in proxyRoles was used as a client's own. Give the client a role of its own; if this is
  the proxy, have it authenticate its clients.
not_found: >-
  The tenant or the namespace does not exist, so no grant can help. Check the client's topic name.
not_owner: >-
  The transaction belongs to another role. Only the role that opened it may use or end it; no
  grant changes that.
check_failed: >-
  The permission check itself failed. The exception at this line of the broker's log says why.

# Kafka
missing_acl: No ACL allows this.
explicit_deny: 'A Deny beats every Allow: "{acl}".'
principal_mismatch: The ACL "{acl}" does not match, since a principal is compared letter for letter.
host_mismatch: The ACL "{acl}" does not match, since its host is not the client's IP address.
pattern_mismatch: >-
  The ACL "{acl}" does not cover this name. A literal name must be equal or just *, and a prefix
  must start it.
note.deny_for_all: Removing it opens this to every principal that has an Allow.
note.deny_wider: It covers more than this refusal, so add narrower Denies for the rest first.
note.see_topic: The {operation} ACL on its topic, which another finding gives, ends this too.
note.maybe_deny: This broker's log looks the same when a Deny is the cause.
note.kafka_either: The log cannot tell a producer from a consumer here; each ACL implies Describe.
note.group: A consumer also needs Read on its group.
note.follows: The client will need {operation} next, which implies Describe.
note.any_topic: An idempotent producer needs Write on some topic, and the line does not say which.
note.range: From Kafka 4.4 a range does match, and then this is already fixed.
note.cluster: This gives power over the whole cluster, and is meant for brokers and administrators.
