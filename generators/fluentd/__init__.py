"""Fluentd: fluent.conf, and in plugin/ a filter that counts refusals and passes every record on."""

from pathlib import Path

from denylog.errors import DenylogError
from denylog.generators import forwarding
from denylog.generators.fluentd import config
from denylog.generators.fluentd.plugin_files import plugin_files
from denylog.generators.settings import Output, Settings
from denylog.generators.templates import render, stamp
from denylog.plan import Plan


def generate(plan: Plan, settings: Settings) -> Output:
    if not settings.attached:
        _check_fields_of_lines(settings)
    values = {
        "settings": settings,
        "stamp": stamp(plan),
        "config": config,
        "quote": config.quote,
        "forwarding": forwarding,
    }
    names = ["fluent.conf", *(["filter.conf"] if config.in_labels(settings) else [])]
    files = {name: render(Path(__file__).parent / name, **values) for name in names}
    advice = "\n".join(_advice(settings))
    return Output(files | plugin_files(plan, settings), advice, settings.state_dir)


def _check_fields_of_lines(settings: Settings) -> None:
    """Any other field would be missing from every record, and nothing would count."""
    named = [*(field for field, _ in settings.select), *(field for _, field in settings.labels)]
    for field in [*named, *filter(None, [settings.field])]:
        if config.dotted(field) not in ("message", "file"):
            raise DenylogError(
                f"a line that Fluentd tails has the fields message and file, and no {field!r}; "
                "use --input to attach to records that have it"
            )


def _advice(settings: Settings) -> list[str]:
    if settings.via_plugin:
        before = [f"Start the sidecar: {forwarding.serve_command(settings)}"]
        if forwarding.needs_token(settings):
            before.append(f"Give it and Fluentd the same {forwarding.TOKEN_VARIABLE}.")
    else:
        before = ["It needs one gem: fluent-gem install fluent-plugin-prometheus"]
    if settings.kubernetes and not (settings.listen_given or settings.via_plugin):
        after = f"Counters are served on the pod's own address, at :{settings.listen.port}/metrics."
    else:
        after = f"Counters are served at http://{settings.listen}/metrics."
    return [*before, *_start(settings), after]


def _start(settings: Settings) -> list[str]:
    if not settings.attached:
        return ["Start it with: fluentd -c {folder}/fluent.conf -p {folder}/plugin"]
    place = "above the <match> that takes these records"
    if settings.kubernetes:
        place = f"below the kubernetes_metadata filter and {place}"
    if labels := config.in_labels(settings):
        place = f"at the top level, and filter.conf in <label {labels[0]}>, {place}"
    return [
        f"In your config, @include this fluent.conf by its full path, {place}.",
        "Then restart Fluentd with: -p {folder}/plugin",
    ]
