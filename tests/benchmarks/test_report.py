"""`denylog report` beside `denylog count`, and its memory with a million roles."""

import json
import re
import sys

import pytest

from tests.benchmarks import measure, workloads
from tests.report import lines
from tests.support import series_in, total

DENYLOG = [sys.executable, "-m", "denylog"]
MEGABYTES = int(1000 * workloads.SCALE)
ROLES = int(1_000_000 * workloads.SCALE)


def storm(path, share):
    """The shared workloads draw lines one by one. Here each request follows its own check."""
    quiet = (
        workloads.make(path.parent, "pulsar3", share=0, megabytes=5).path.read_text().split("\n")
    )
    out, size, refusals, every = [], 0, 0, round(2 / share)
    while size < 25e6:
        client, proxy = refusals % 40, "proxy" if refusals % 3 else None
        topic, address = f"{lines.TOPIC}{client}", f"10.{bool(proxy):d}.0.{client % 8}"
        start = refusals * every % (len(quiet) - every)
        out += quiet[start : start + every - 2]
        out.append(lines.refused(f"app{client}", "PRODUCE", topic, address, proxy, at=refusals / 7))
        size += sum(map(len, out[1 - every :])) + every
        refusals += 1
    data, repeats = "\n".join([*out, ""]).encode(), max(1, MEGABYTES // 25)
    with path.open("wb") as file:
        for hour in range(repeats):
            file.write(
                data.replace(b"2027-01-02T", b"2027-%02d-%02dT" % (2 + hour // 28, 1 + hour % 28))
            )
    return refusals * repeats


@pytest.fixture(scope="module")
def gigabyte(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "broker.log"
    yield path, storm(path, 0.01)
    path.unlink()


@pytest.fixture(scope="module")
def many_roles(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "roles.log"
    with path.open("w") as file:
        for n in range(ROLES):
            file.write(lines.refused(f"tenant-service-{n}", at=n / 100) + "\n")
    yield path
    path.unlink()


def reported(path, refusals, form="text"):
    usage = measure.run([*DENYLOG, "report", path, "--format", form])
    if form == "json":
        totals = json.loads(usage.output.rpartition('"totals": ')[2].partition(",\n")[0])
        assert sum(row["refusals"] for row in totals) == refusals
    else:
        assert re.search(rf"\b{refusals:,} refusals in", usage.output)
    return measure.Usage(usage.cpu, usage.megabytes)


def test_count(benchmark, gigabyte):
    def once():
        usage = measure.run([*DENYLOG, "count", gigabyte[0]])
        assert total(series_in(usage.output), "denylog_denied_requests_total") == gigabyte[1]
        return usage

    measure.record(benchmark, "report, 1% refusals", "denylog", once)


def test_report(benchmark, gigabyte):
    measure.record(benchmark, "report, 1% refusals", "report", lambda: reported(*gigabyte))


@pytest.mark.parametrize("form", ["text", "html", "json"])
def test_many_roles(benchmark, many_roles, form):
    group = f"report, {ROLES:,} roles"
    usage = measure.record(benchmark, group, form, lambda: reported(many_roles, ROLES, form), 1)
    assert usage.megabytes < 300
