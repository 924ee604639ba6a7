"""Where Kafka's scenarios are played: it keeps the ledger, and a transcript of kafka-acls."""

import re
import shlex
from collections import Counter

from tests.lab.capture import Capture

AUTHORIZER_LOG = "kafka-authorizer.log"
RECORD = re.compile(r"\[\d{4}-")
CONNECTION_RECORD = "(org.apache.kafka.common.network.Selector)"
API = re.compile(rb'"requestApiKeyName":"(\w+)"')
REFUSED = re.compile(rb'"errorCode":(29|30|31|53)\b')  # topic, group, cluster, transactional id
LOGIN_METRICS = ("failed-authentication-total", "failed-reauthentication-total")


class Stage(Capture):
    def __init__(self, cluster, from_start=False):
        super().__init__(cluster, from_start)
        self.attachments["acl-commands.txt"] = ""
        self.unexpected = []
        self.request_log = cluster.home / "broker-requests.log"

    def acls(self, arguments):
        argv = shlex.split(arguments)
        done = self.cluster.acls(*argv)
        command = shlex.join(["kafka-acls", *argv])
        transcript = f"$ {command}\n{done.stdout}{done.stderr}[exit {done.returncode}]\n\n"
        self.attachments["acl-commands.txt"] += transcript
        return command

    def list_acls(self, name):
        self.attachments[name] = self.cluster.acls("--list").stdout

    def _logins(self):
        """The broker's own counts of failed logins, which owe nothing to its log."""
        beans = "kafka.server:type=socket-server-metrics,networkProcessor=*,listener=*"
        return {name: sum(self.cluster.metrics(beans, name).values()) for name in LOGIN_METRICS}

    def _refused_requests(self, offset):
        """From the answers in the request log; the error metrics count resources, not requests."""
        with self.request_log.open("rb") as log:
            log.seek(offset)
            answers = (line for line in log if b'"isForwarded":true' not in line)
            refused = (API.search(line)[1].decode() for line in answers if REFUSED.search(line))
            return dict(Counter(refused))

    def _numbered(self, name, ranges):
        first, last = ranges.get(name, (1, 0))
        return enumerate(self.logs.lines(name)[first - 1 : last], first)

    def record(self, scenario, intent, act, fails, **extra):
        """`intent` is the principal, operation, resource type and resource."""
        mark, offset = self.logs.mark(), self.request_log.stat().st_size
        logins_before = self._logins()
        error = act()
        ranges, logins = self.logs.ranges(mark), self._logins()
        denials = [n for n, line in self._numbered(AUTHORIZER_LOG, ranges) if RECORD.match(line)]
        closings = [
            n for n, line in self._numbered("server.log", ranges) if CONNECTION_RECORD in line
        ]
        row = {"scenario": scenario}
        row |= zip(("principal", "operation", "resource_type", "resource"), intent, strict=True)
        row |= {
            "client_error": error,
            "lines": len(denials) + len(closings),
            "authorizer_log_range": ranges.get(AUTHORIZER_LOG),
            "server_log_lines": closings,
            "refused_requests": self._refused_requests(offset),
        }
        row |= {name.replace("-", "_"): logins[name] - logins_before[name] for name in logins}
        if self.cluster.mode == "split":
            row["controller_log_range"] = ranges.get(f"controller-{AUTHORIZER_LOG}")
        self.ledger.append(row | extra)
        if fails != bool(error):
            self.unexpected.append(row)

    def surprises(self):
        """The rows in which the client did not see what the scenario was set up to cause."""
        return self.unexpected
