# name:
#   who:   the principal, without `User:`
#   wants: what the client means to do: operation, resource type, resource
#   call:  one of CALLS in scenarios.py, or an action of KafkaCalls.java; list_topics, unless given
#   topic: what the call names; the resource, unless given. It exists, unless `absent`.
#   with:  further arguments of the call
#   has:   its ACLs: "Operation" on the topic, or "Operation Type name"
#   acls:  kafka-acls commands that set the scene
#   fixes: each is run before another try, and the last one works: an ACL as in `has` but on the
#          resource, or a kafka-acls command
#   fails: false where the client succeeds
#   needs: a feature that not every release and mode has (FEATURES in scenarios.py)

allowed_produce: {who: app-ok, wants: Write Topic ok-topic, call: produce, has: [Write], fails: false}
allowed_consume: {who: app-ok, wants: Read Topic ok-topic, call: consume, with: {group: ok-group}, has: [Read, Read Group ok-group], fails: false}

produce_no_write: {who: p-nowrite, wants: Write Topic t-nowrite, call: produce, has: [Describe], fixes: [Write]}
produce_no_write_5_sends: {who: p-five, wants: Write Topic t-five, call: produce, with: {sends: 5}, has: [Describe]}
produce_no_write_3_partitions_one_request: {who: p-parts, wants: Write Topic t-parts, call: produce, with: {partitions: 3, config: {linger.ms: 1000}}, has: [Describe]}
produce_no_acl: {who: p-noacl, wants: Write Topic t-noacl, call: produce, fixes: [Describe, Write]}
produce_no_acl_default_producer: {who: p-default, wants: Write Topic t-default, call: produce, with: &idempotent {config: {enable.idempotence: true}}, fixes: [Write]}
produce_idempotent_describe_only: {who: p-idem, wants: Write Topic t-idem, call: produce, with: *idempotent, has: [Describe], fixes: [Write]}
transactional_id: {who: x-txn, wants: Write TransactionalId tx-orders, call: produce, topic: t-txn, with: {config: {enable.idempotence: true, transactional.id: tx-orders}}, has: [Write], fixes: [Describe, Write]}

consume_no_topic_read: {who: c-notopic, wants: Read Topic t-noread, call: consume, with: {group: g-notopic}, has: [Describe, Read Group g-notopic], fixes: [Read]}
consume_no_topic_acl: {who: c-noacl, wants: Read Topic t-cnoacl, call: consume, with: {group: g-cnoacl}, has: [Read Group g-cnoacl], fixes: [Read]}
consume_no_group_acl: {who: c-nogroup, wants: Read Group g-none, call: consume, topic: t-nogroup, has: [Read], fixes: [Describe, Read]}
consume_no_group_read: {who: c-gdesc, wants: Read Group g-desc, call: consume, topic: t-gdesc, has: [Read, Describe Group g-desc], fixes: [Read]}
consume_no_group_read_new_protocol: {who: c-kip848, wants: Read Group g-848, call: consume, topic: t-848, with: {config: {group.protocol: consumer}}, has: [Read, Describe Group g-848], fixes: [Read], needs: consumer protocol}
consume_no_topic_read_poll_loop_500ms: {who: c-loop, wants: Read Topic t-loop, call: consume, with: {group: g-loop, persist_ms: 500}, has: [Describe, Read Group g-loop]}

describe_topic: {who: d-topic, wants: Describe Topic t-describe, call: describe_topics, fixes: [Describe]}
describe_3_topics_one_request: {who: d-three, wants: "Describe Topic t-d1,t-d2,t-d3", call: describe_topics}
describe_illegal_topic_name: {who: d-illegal, wants: "Describe Topic no such:topic é", call: describe_topics, absent: true}
describe_topic_configs: {who: d-conf, wants: DescribeConfigs Topic t-conf, call: describe_topic_configs, fixes: [DescribeConfigs]}
alter_topic_configs: {who: a-conf, wants: AlterConfigs Topic t-aconf, call: alter_topic_configs, fixes: [AlterConfigs]}
create_topic: {who: a-create, wants: Create Topic t-create, call: create_topics, absent: true, fixes: [Create]}
auto_create_topic: {who: p-auto, wants: Create Topic t-auto, call: produce, absent: true, has: [Write], fixes: [Create]}
delete_topic: {who: a-delete, wants: Delete Topic t-delete, call: delete_topics, fixes: [Delete]}
cluster_describe_acls: {who: k-acls, wants: Describe Cluster kafka-cluster, call: describe_acls, absent: true, fixes: [Describe]}
cluster_describe_configs: {who: k-conf, wants: DescribeConfigs Cluster kafka-cluster, call: describe_broker_configs, absent: true, fixes: [DescribeConfigs]}
cluster_alter: {who: k-alter, wants: Alter Cluster kafka-cluster, call: create_acl, topic: t-any, absent: true, with: {holder: "User:nobody", operation: READ, type: TOPIC}, fixes: [Alter]}

list_topics_filtered: {who: l-topics, wants: Describe Topic, call: list_topics, fails: false}
list_groups_filtered: {who: l-groups, wants: Describe Group, call: list_groups, fails: false}
describe_cluster_no_acl: {who: l-plain, wants: Describe Cluster kafka-cluster, call: describe_cluster, absent: true, fails: false}
describe_cluster_authorized_operations: {who: l-cluster, wants: Describe Cluster kafka-cluster, call: describe_cluster, absent: true, with: {operations: true}, fails: false}

explicit_deny:
  {who: e-deny, wants: Write Topic t-deny, call: produce, has: [Write],
   acls: ["--add --deny-principal User:e-deny --operation Write --topic t-deny"],
   fixes: [All, "--remove --force --deny-principal User:e-deny --operation Write --topic t-deny"]}
explicit_deny_wildcard_prefixed:
  {who: e-wild, wants: Write Topic secret.keys, call: produce, has: [Write],
   acls: ["--add --deny-principal User:* --operation All --topic secret. --resource-pattern-type prefixed"],
   fixes: ["--remove --force --deny-principal User:* --operation All --topic secret.",
           "--remove --force --deny-principal User:* --operation All --topic secret. --resource-pattern-type prefixed"]}
prefix_mismatch:
  {who: f-prefix, wants: Write Topic orders-eu, call: produce,
   acls: ["--add --allow-principal User:f-prefix --operation Write --topic orders. --resource-pattern-type prefixed"],
   fixes: ["--add --allow-principal User:f-prefix --operation Write --topic orders- --resource-pattern-type prefixed"]}
literal_star_is_not_a_prefix:
  {who: f-star, wants: Write Topic billing-eu, call: produce, has: ["Write Topic billing-*"],
   fixes: ["--add --allow-principal User:f-star --operation Write --topic billing- --resource-pattern-type prefixed"]}
wrong_case_principal_type:
  {who: alice, wants: Write Topic t-alice, call: produce, fixes: [Write],
   acls: ["--add --allow-principal user:alice --operation Write --topic t-alice"]}
group_principal_type:
  {who: x, wants: Write Topic t-groupx, call: produce, fixes: [Write],
   acls: ["--add --allow-principal Group:x --operation Write --topic t-groupx"]}
wrong_case_deny_is_ineffective:
  {who: bob, wants: Write Topic t-bob, call: produce, has: [Write], fails: false,
   acls: ["--add --deny-principal user:bob --operation Write --topic t-bob"]}
host_restricted:
  {who: h-host, wants: Write Topic t-host, call: produce,
   acls: ["--add --allow-principal User:h-host --operation Write --topic t-host --allow-host 127.0.0.2"],
   fixes: ["--add --allow-principal User:h-host --operation Write --topic t-host --allow-host localhost",
           "--add --allow-principal User:h-host --operation Write --topic t-host --allow-host 127.0.0.1"]}

x500_principal_mtls:
  {who: "CN=a b,OU=c", wants: Write Topic t-x500, call: produce, with: &certificate {login: {login: SSL}},
   fixes: ["--add --allow-principal 'User:CN=a b, OU=c' --operation Write --topic t-x500", Write]}
x500_escaped_principal_mtls: {who: 'CN=Zoë Müller,O=Acme\, Inc.,C=DE', wants: Write Topic t-x500b, call: produce, with: *certificate, fixes: [Write]}
odd_principal_scram: {who: "CN=d e,OU=f", wants: Write Topic t-scram, call: produce, with: {login: {login: SCRAM-SHA-512}}, fixes: [Write], needs: SCRAM}
group_spaces: {who: o-space, wants: "Read Group my group: a, b", call: consume, topic: t-odd, has: [Read], fixes: [Read]}
group_non_ascii: {who: o-utf8, wants: Read Group grüße-日本語, call: consume, topic: t-odd, has: [Read], fixes: [Read]}
# No fix: ZooKeeper cannot store an ACL for this name.
group_emoji: {who: o-emoji, wants: Read Group smile-🙂, call: consume, topic: t-odd, has: [Read]}
group_contains_for_request: {who: o-text, wants: Read Group g for request = Fetch with resourceRefCount = 7, call: consume, topic: t-odd, has: [Read], fixes: [Read]}
group_newline: {who: o-newline, wants: "Read Group line1\nline2", call: consume, topic: t-odd, has: [Read]}
group_empty: {who: o-empty, wants: "Describe Group ", call: describe_group, absent: true}
group_trailing_space: {who: o-trail, wants: "Describe Group trailing ", call: describe_group, absent: true}

librdkafka_produce_no_write: {who: r-prod, wants: Write Topic t-rprod, call: librdkafka_produce, has: [Describe], fixes: [Write]}
librdkafka_consume_no_group_acl_5s: {who: r-group, wants: Read Group g-rd, call: librdkafka_consume, topic: t-rcons, has: [Read], fixes: [Read]}
librdkafka_consume_no_topic_read_5s: {who: r-topic, wants: Read Topic t-rread, call: librdkafka_consume, with: {group: g-rd2}, has: [Describe, Read Group g-rd2], fixes: [Read]}
librdkafka_wrong_password_5s: {who: w-plain, call: librdkafka_consume, with: {group: g-any, password: guess}}

wrong_password_plain: {who: w-plain, with: {login: {login: PLAIN, password: guess}}}
unknown_user_plain: {who: ghost, with: {login: {login: PLAIN}}}
wrong_password_scram: {who: w-scram, with: {login: {login: SCRAM-SHA-512, password: guess}}, needs: SCRAM}
unknown_user_scram: {who: ghost, with: {login: {login: SCRAM-SHA-512}}, needs: SCRAM}
unsupported_mechanism: {who: w-mech, with: {login: {login: SCRAM-SHA-256}}}
wrong_password_controller_listener: {who: admin, with: {login: {login: PLAIN, password: guess, port: controller}}, needs: own controller}
reauthentication_password_changed: {who: w-reauth, call: change_own_password, with: {login: {login: SCRAM-SHA-512}}, has: [Alter Cluster kafka-cluster], needs: SCRAM}
plaintext_on_sasl_port: {with: {login: {login: PLAINTEXT}, config: &brief {default.api.timeout.ms: 2000, request.timeout.ms: 2000, reconnect.backoff.ms: 9000}}}
plaintext_on_sasl_port_default_backoff_3s: {with: {login: {login: PLAINTEXT}, config: {default.api.timeout.ms: 3000, request.timeout.ms: 3000}}}
plaintext_on_tls_port: {with: {login: {login: PLAINTEXT, port: tls}, config: *brief}}
tls_on_sasl_port: {with: {login: {login: SSL, port: client}, config: *brief}}
tls_no_client_certificate: {with: {login: {login: SSL}}}
tls_untrusted_client_certificate: {who: CN=stranger, with: {login: {login: SSL, trusted: false}}}
tcp_connect_and_close: {call: connect_and_close, fails: false}

allowed_produce_again: {who: app-ok, wants: Write Topic ok-topic, call: produce, fails: false}
