import json
import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denylog.report import shell
from tests.report.lines import TOPIC, http, kafka, refused
from tests.support import LOGS, need

CAPTURE = sorted([*LOGS.glob("pulsar-4.0.7/*.log"), *LOGS.glob("kafka-4.4.0-kraft/*.log")])
WORDS = st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), max_size=5)


@given(WORDS)
def test_a_shell_reads_each_command_back_as_its_words(words):
    command = ["printf", r"%s\0", "start", *words]
    on_screen = shell.wrapped(command, 30)
    assert all(line.isprintable() for line in on_screen)
    for program, script in (("sh", shell.exact(command)), ("bash", "\n".join(on_screen))):
        printed = subprocess.run([need(program), "-c", script], capture_output=True).stdout
        assert printed.decode().split("\0")[1:-1] == words


def test_every_finding_has_its_fields_and_simple_commands(findings):
    found = findings(*CAPTURE)
    fields = "system cause role operation resource count first_seen last_seen clients commands"
    for finding in found:
        assert list(finding)[:10] == fields.split()
        for command in finding["commands"]:
            assert shlex.join(shlex.split(command)) == command
        if finding["cause"] == "missing_grant":
            words = shlex.split(finding["commands"][1])
            assert words[2:6] == [
                "grant-permission",
                finding["resource"],
                "--role",
                finding["role"],
            ]
    counts = [finding["count"] for finding in found]
    assert counts == sorted(counts, reverse=True)


@pytest.mark.parametrize("width", [80, 100])
def test_the_text_fits_a_terminal_and_is_short(run, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    lines = run(*CAPTURE).splitlines()
    assert len(lines) < 110
    assert [line for line in lines if len(line) > width] == []


def test_the_text(run, file):
    assert run(file(refused("cart"), refused("cart", at=90))) == (
        """\
2 refusals in 1 finding, 2027-01-02 06:00:00 to 06:01:30 UTC

 1. missing_grant, 2 times, 2027-01-02 06:00:00 to 06:01:30 UTC
    cart was refused produce on persistent://shop/eu/orders
    from 10.0.0.5
    The role has no grant for this.
      # look first, and keep in --actions what the role has now
      pulsar-admin topics permissions persistent://shop/eu/orders
      # if the access is intended
      pulsar-admin topics grant-permission persistent://shop/eu/orders \\
        --role cart --actions produce

Run a command only if the access is intended. A Pulsar grant replaces the role's
actions there, and its topic must exist.
"""
    )


def test_a_quiet_log(run, file):
    assert run(file()) == "No refusals\n"
    assert json.loads(run(file(), "--format", "json"))["findings"] == []


def test_a_limit_leaves_the_totals_whole(report, file):
    whole = report(file(*map(refused, "abbc")), "--limit", 1)
    assert [finding["role"] for finding in whole["findings"]] == ["b"]
    assert whole["totals"] == [{"cause": "missing_grant", "findings": 3, "refusals": 4}]


@pytest.mark.parametrize("form", ["text", "json", "html"])
def test_no_output_holds_an_escape_or_a_token(run, file, form):
    jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhIn0.c2lnbmF0dXJl"
    name = "a\x1b]0;title\x07\x9b2J\u2028b"
    lines = [refused(name, topic=TOPIC + name), kafka(f"User:{name}"), refused(jwt)]
    lines += [http(f"GET /ws/{jwt}/x"), http("GET /admin?token=s3cr3t"), http("GET /a;k=s3cr3t")]
    printed = run(file(*lines), "--format", form)
    assert not any(part in printed for part in ("\x1b", "\x07", "\x9b", "\u2028", "eyJ", "s3cr3t"))
    assert "title" in printed
