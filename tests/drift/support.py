from dataclasses import replace

OR, AND = (
    f"Role {{}} {word} OriginalRole {{}} is not authorized to perform operation {{}} on topic {{}}"
    for word in ("or", "and")
)


def found(result, kind):
    """The jar's wordings for `new` and `range`, and the rules' for `gone`."""
    side = "rule" if kind == "gone" else "statement"
    return [finding[side]["wording"] for finding in result["findings"] if finding["kind"] == kind]


def without(pack, versions):
    """The pack, less the variants with exactly this range."""
    rules = (
        replace(rule, variants=tuple(v for v in rule.variants if str(v.versions) != versions))
        for rule in pack.rules
    )
    return replace(pack, rules=tuple(rules))
