# The part of Pulsar's binary protocol that the lab speaks. A field is [number, type].
# Enumerations are plain numbers, and every answer's error is named `error` and `message`.
parts:
  features: {supports_auth_refresh: [1, bool]}
  credentials: {method: [1, string], data: [2, string]}
  schema: {name: [1, string], data: [3, string], type: [4, uint64]}

# A command's number is both its type and its field in the envelope.
commands:
  connect:
    number: 2
    client_version: [1, string]
    auth_data: [3, string]
    protocol_version: [4, uint64]
    auth_method: [5, string]
    proxy_to_broker: [6, string]
    original_principal: [7, string]
    original_auth_data: [8, string]
    original_auth_method: [9, string]
    features: [10, features]
  connected: {number: 3}
  subscribe:
    number: 4
    topic: [1, string]
    subscription: [2, string]
    type: [3, uint64]
    handle: [4, uint64]
    id: [5, uint64]
  produce:
    number: 5
    topic: [1, string]
    handle: [2, uint64]
    id: [3, uint64]
    initial_subscription: [13, string]
  success: {number: 13, id: [1, uint64]}
  error: {number: 14, id: [1, uint64], error: [2, uint64], message: [3, string]}
  close_producer: {number: 15}
  close_consumer: {number: 16}
  producer_success: {number: 17, id: [1, uint64]}
  ping: {number: 18}
  pong: {number: 19}
  partition_metadata: {number: 21, topic: [1, string], id: [2, uint64]}
  partition_metadata_answer: {number: 22, id: [2, uint64], error: [4, uint64], message: [5, string]}
  lookup: {number: 23, topic: [1, string], id: [2, uint64]}
  lookup_answer:
    number: 24
    url: [1, string]
    id: [4, uint64]
    error: [6, uint64]
    message: [7, string]
  list_topics: {number: 32, id: [1, uint64], namespace: [2, string]}
  list_topics_answer: {number: 33, id: [1, uint64]}
  get_schema: {number: 34, id: [1, uint64], topic: [2, string]}
  get_schema_answer: {number: 35, id: [1, uint64], error: [2, uint64], message: [3, string]}
  auth_challenge: {number: 36}
  auth_response:
    number: 37
    client_version: [1, string]
    credentials: [2, credentials]
    protocol_version: [3, uint64]
  create_schema: {number: 39, id: [1, uint64], topic: [2, string], schema: [3, schema]}
  create_schema_answer: {number: 40, id: [1, uint64], error: [2, uint64], message: [3, string]}
  new_txn: {number: 50, id: [1, uint64], ttl: [2, uint64], coordinator: [3, uint64]}
  new_txn_answer: &txn_answer
    number: 51
    id: [1, uint64]
    least: [2, uint64]
    most: [3, uint64]
    error: [4, uint64]
    message: [5, string]
  end_txn: {number: 56, id: [1, uint64], least: [2, uint64], most: [3, uint64], action: [4, uint64]}
  end_txn_answer: {<<: *txn_answer, number: 57}
  connect_coordinator: {number: 62, id: [1, uint64], coordinator: [2, uint64]}
  connect_coordinator_answer: {number: 63, id: [1, uint64], error: [2, uint64], message: [3, string]}
  watch_topics:
    number: 64
    id: [1, uint64]
    handle: [2, uint64]
    namespace: [3, string]
    pattern: [4, string]
  watch_topics_answer: {number: 65, id: [1, uint64]}

errors:
  0: UnknownError
  1: MetadataError
  3: AuthenticationError
  4: AuthorizationError
  5: ConsumerBusy
  6: ServiceNotReady
  11: TopicNotFound
  17: InvalidTopicName
  20: TransactionCoordinatorNotFound
  22: NotAllowedError
  23: TransactionConflict
  24: TransactionNotFound
