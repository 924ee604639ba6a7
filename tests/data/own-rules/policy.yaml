# A user's rule, with the characters that config files and string literals trip over.
format: 1
system: pulsar
rules:
  - id: example.policy
    kind: permission
    logger: com.example.PolicyProvider
    set: {resource_type: topic}
    variants:
      - message: 'Policy "$1" #\{x} \\ 100% says no: {role} may not {operation:word} to {resource}'
