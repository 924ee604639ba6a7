"""A user's own rule, for a custom authorization provider."""

from tests.plugin.sidecar import START

LINE = START.rpartition(" ")[0] + " com.acme.Gate - {words} for bob"


def write_rule(folder, words, extra=""):
    """Gives a line that the rule matches."""
    folder.mkdir(exist_ok=True)
    (folder / "acme.yaml").write_text(
        f"""format: 1
system: pulsar
{extra}
rules:
  - id: acme.gate
    kind: request
    about: Our gate refused a client.
    logger: com.acme.Gate
    set: {{request: connect, reason: no_permission}}
    variants:
      - versions: 2.0+
        message: '{words} for {{role}}'
"""
    )
    return LINE.format(words=words)
