"""What to tell the operator about a finding, and the commands that mend it."""

from denylog.report.causes import WANTS_GRANT
from denylog.report.findings import Findings
from denylog.report.fixes import kafka, pulsar, wording
from denylog.report.fixes.grants import advise_grant
from denylog.report.model import Advice, Finding
from denylog.report.names import unusable
from denylog.report.state import State


def advise(finding: Finding, state: State, others: Findings) -> Advice:
    what = finding.what
    match what.cause:
        case "probing":
            return _investigation(finding)
        case "unusable_name":
            return Advice(wording.say("unusable_name", why=unusable(what)))
        case "login_failed" | "proxy_error":
            return Advice(wording.say(f"{what.cause}.{what.reason}", f"{what.cause}.unknown"))
        case "already_fixed":
            return Advice(wording.say("already_fixed"))
    if what.system == "kafka":
        return kafka.advise(finding, state.acls, others)
    if what.system != "pulsar":
        return Advice(wording.say("other_system"))
    if what.cause in WANTS_GRANT:
        return advise_grant(finding, state, others)
    return pulsar.advise(finding, state)


def _investigation(finding: Finding) -> Advice:
    what = finding.what
    text = wording.say("probing.role" if what.role else "probing.client")
    if what.system == "kafka" and what.role:
        return Advice(text, (kafka.acls_of(what.role),))
    return Advice(text)
