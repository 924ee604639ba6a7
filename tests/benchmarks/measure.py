"""CPU time and peak memory of other processes, recorded through pytest-benchmark.

Every row of one `group` is one workload. `record` puts CPU seconds in pytest-benchmark's table,
and conftest.py prints the ratios within each group.
"""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROWS = {}
"""{group: {name: Usage}}"""


@dataclass(frozen=True)
class Usage:
    cpu: float
    """Seconds, user and system."""
    megabytes: float = 0
    """Peak resident memory."""
    output: str = ""


def run(command, stdin=None, keep_output=True, statuses=(0,)):
    """Run a command to its end. GNU time stands between, since a child inherits our own peak."""
    with tempfile.NamedTemporaryFile() as peak, tempfile.TemporaryFile() as output:
        timed = ["time", "--format=%M", f"--output={peak.name}", *map(str, command)]
        process = subprocess.Popen(timed, stdin=stdin or subprocess.DEVNULL, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode in statuses, command
        output.seek(0)
        text = output.read().decode(errors="replace") if keep_output else ""
        return Usage(usage.ru_utime + usage.ru_stime, int(peak.read().split()[-1]) / 1024, text)


def so_far(process):
    """What a process that is still running has used."""
    stat = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    status = Path(f"/proc/{process.pid}/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    return Usage(sum(map(int, stat[11:15])) / os.sysconf("SC_CLK_TCK"), peak)


def record(benchmark, group, name, once, rounds=3):
    """`once()` does one run, checks its counts and gives its `Usage`. The least CPU time stands."""
    usages = []
    benchmark.group = group
    benchmark._timer = lambda: sum(usage.cpu for usage in usages)
    benchmark.pedantic(lambda: usages.append(once()), rounds=rounds, iterations=1)
    best = min(usages, key=lambda usage: usage.cpu)
    benchmark.extra_info.update(cpu_seconds=best.cpu, peak_megabytes=best.megabytes)
    ROWS.setdefault(group, {})[name] = best
    return best
