"""denylog report"""

import sqlite3
import sys
from argparse import ArgumentParser, Namespace
from importlib import import_module

from denylog.cli import flags
from denylog.errors import DenylogError
from denylog.report import probing
from denylog.report.build import Query, Report
from denylog.report.times import Window, is_time_of_day, moment


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "logs",
        nargs="*",
        metavar="LOG",
        help="broker and proxy logs, or exported events: a file, gzipped or not, a folder, or -",
    )
    parser.add_argument("--format", choices=("text", "json", "html"), default="text")
    parser.add_argument("--since", metavar="TIME", help="such as 2027-01-02T06:30, 06:30 or 15m")
    parser.add_argument("--until", metavar="TIME")
    parser.add_argument("--role", action="append", help="only this role or Kafka principal")
    parser.add_argument("--limit", type=int, metavar="N", help="show the N worst findings, in full")
    parser.add_argument(
        "--probing",
        type=int,
        default=probing.RESOURCES,
        metavar="N",
        help=f"N resources in {probing.SECONDS} s are probing (%(default)s); 0 for never",
    )
    state = parser.add_argument_group("the cluster's state, for sharper causes")
    state.add_argument(
        "--permissions",
        action="append",
        metavar="[NAMESPACE=]FILE",
        help="what pulsar-admin namespaces policies or permissions prints, or the REST JSON",
    )
    state.add_argument("--broker-conf", metavar="FILE", help="Pulsar's broker.conf")
    state.add_argument("--acls", action="append", metavar="FILE", help="from kafka-acls --list")
    state.add_argument("--admin-url", metavar="URL", help="ask Pulsar's admin API, read-only")
    state.add_argument("--token-file", metavar="FILE", help="the token for --admin-url")
    flags.add_rule_flags(parser)


def run(args: Namespace) -> int:
    output = import_module(f"denylog.report.output.{args.format}")
    try:
        sys.stdout.writelines(output.write(Report(_query(args)), args.limit))
    except sqlite3.OperationalError as error:
        raise DenylogError(f"cannot keep the refusals in a file under TMPDIR: {error}") from None
    return 0


def _query(args: Namespace) -> Query:
    if not (args.logs or args.acls):
        raise DenylogError("name a log, or - for standard input; see denylog report --help")
    if args.token_file and not args.admin_url:
        raise DenylogError("--token-file goes with --admin-url")
    if args.limit is not None and args.limit < 1:
        raise DenylogError("--limit must be at least 1")
    if not 1 < args.probing < 1 << 31 and args.probing != 0:
        raise DenylogError("--probing takes a number of resources from 2 up, or 0")
    return Query(
        logs=args.logs,
        options=flags.options(args),
        window=Window(
            None if args.since is None else moment(args.since, "--since"),
            None if args.until is None else moment(args.until, "--until"),
            by_clock=all(map(is_time_of_day, filter(None, (args.since, args.until)))),
        ),
        roles=args.role or (),
        probing=args.probing,
        permissions=args.permissions or (),
        broker_conf=args.broker_conf,
        acls=args.acls or (),
        admin_url=args.admin_url,
        token_file=args.token_file,
    )
