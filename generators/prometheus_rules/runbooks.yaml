# What to do about each alert. docs/alerts.md has the same words, and a test keeps the two alike.
# In a command, LOGS stands for one that prints the brokers' logs.

DenylogSustainedRefusals:
  steps: |-
    A client keeps trying and keeps being refused, so something that needs it is probably down.
    Ask what changed: a deployment, a grant or ACL, or a broker upgrade. The report names the cause
    and prints the least grant that mends it. Run that only if the access is intended.
  command: LOGS | denylog report -

DenylogSustainedHttpRefusals:
  steps: |-
    A caller of the admin API, or a WebSocket client, logs in and is then refused. The counter has no
    role, but the report finds it where the broker logged one. After an upgrade, the operation may
    now need a tenant admin.
  command: LOGS | denylog report -

DenylogRoleFirstRefused:
  steps: |-
    This role had not been refused in the last seven days. Usually a new client lacks its grant, or an
    old one was pointed at a new topic. Show its owner what it asked for.
  command: LOGS | denylog report -

DenylogProbing:
  steps: |-
    One role was refused on many resources at once. Its credentials may be stolen, or a client with
    a topic pattern may have lost its grant. Grant nothing yet. See which addresses it came from, and
    rotate its credentials if its owner does not know them.
  command: LOGS | denylog report -

DenylogFailedLogins:
  steps: |-
    Look at the reason. `expired` or `refresh` is a client whose token was not renewed, and
    `bad_signature` a changed signing key. `bad_credentials` from unknown addresses is someone guessing.
    The report gives the reasons and the addresses.
  command: LOGS | denylog report -

DenylogProxyErrors:
  steps: |-
    Pulsar's proxy cannot reach a broker, or is not allowed to. For `target_denied`, check the
    `brokerProxyAllowed` settings in proxy.conf. For the other reasons, check that the brokers are
    up and that the proxy can connect to the addresses which they advertise.
  command: LOGS | denylog events - | grep '"kind":"proxy"'

DenylogUnrecognizedLines:
  steps: |-
    A broker writes refusals in a wording that the rules do not know, most often after an upgrade, so
    they are missing from the other counters. Find the lines by the numbers that this prints, and give
    one to `denylog explain`. Then upgrade denylog, or add the wording with --rules.
  command: LOGS | denylog events - | grep '"kind":"unrecognized"'

DenylogUnreadableInput:
  steps: |-
    The agent gets records and can read none, so its zeros mean nothing. If the `result` label of
    denylog_sampled_records_total is `no_field`, generate its config again with --field. If it is
    `no_layout`, do so with --layout, or with `--layout %m` if records hold the bare message.
  command: LOGS | tail -n 1 | denylog explain -

DenylogNoInput:
  steps: |-
    The agents run, but have seen no record since they started, or fewer than about 1,000 in three
    hours. Unless the cluster is that quiet or is gone, check the config's --path, --input and --select,
    and that the agent may read the files. This shows what they should have counted.
  command: LOGS | denylog count -

DenylogNotScraped:
  steps: |-
    An agent is down, or Prometheus cannot reach it. Counters are served on loopback unless the config
    was generated with --listen or --kubernetes. Check the agent's log and the scrape config, and run
    this where the agent runs.
  command: curl -sS http://ADDRESS/metrics | grep '^denylog_pack_info'

DenylogSeriesCapReached:
  steps: |-
    A counter has more label sets than it admits. Its total is still exact, but new resources, and then
    new roles, read __other__. Look for a client that makes up names. If the names are real, raise
    --max-series or use `--drop-label resource`. Restarting the agent frees the cap.
  command: LOGS | denylog report -
