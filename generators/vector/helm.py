"""Values for Vector's official chart, and a PodMonitor."""

from pathlib import Path

from denylog.generators.kubernetes import pod_monitor
from denylog.generators.settings import Settings
from denylog.generators.templates import render, stamp
from denylog.plan import Plan

SOURCE = "kubernetes_logs"
"""The name that the chart's own config gives its source."""

# Helm merges maps, so ours joins the user's customConfig. But the chart has no way to add to its
# stock config, which any customConfig replaces, and it would do so without a word.
_GUARD = """\
      # {{ if not (omit (default dict .Values.customConfig.sources) `denylog_zeros`) }}\
{{ fail `denylog adds to customConfig, and this release has none: copy the config that it runs \
into customConfig first, or it would be replaced` }}{{ end }}
"""
_CONDITION = "    condition: |\n"


def files(plan: Plan, settings: Settings, config: str) -> dict[str, str]:
    # The chart runs customConfig through Helm's templates.
    escaped = config.replace("{{", "{{`{{`}}").replace(_CONDITION, _CONDITION + _GUARD, 1)
    template, piece = Path(__file__).parent / "yaml/values.yaml", escaped.partition("\n\n")[2]
    written = {"values.yaml": render(template, stamp=stamp(plan), config=piece)}
    if not settings.via_plugin:
        written["podmonitor.yaml"] = pod_monitor(plan, settings, "vector")
    return written
