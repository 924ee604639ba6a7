"""Fetch a release's jars with Maven, run `denylog drift` on them, and record a pass.

With no release, only write docs/releases.md again.
"""

import argparse
import sys

from denylog.cli import main as denylog
from tests.drift import releases
from tests.lab.maven import LabError


def served(system, version):
    """Maven's mirrors do not all have every module of every release."""
    modules = []
    for module in releases.MODULES[system]:
        try:
            releases.fetch(system, version, [module])
            modules.append(module)
        except LabError as error:
            if module == releases.MODULES[system][0]:
                sys.exit(str(error))
            print(f"Maven has no {module} module for {system} {version}", file=sys.stderr)
    return modules


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.drift.survey", description=__doc__)
    parser.add_argument("system", nargs="?", choices=releases.MODULES)
    parser.add_argument("versions", nargs="*", help="by default all that are recorded for it")
    args = parser.parse_args()
    evidence, status = releases.read_evidence(), 0
    recorded = evidence.get(args.system, {})
    for version in args.versions or list(recorded):
        modules = served(args.system, version) if args.versions else recorded[version]
        drift = denylog(["drift", *releases.fetch(args.system, version, modules)])
        if drift:
            status = 1
        else:
            recorded[version] = modules
    releases.write_evidence(evidence)
    releases.PAGE.write_text(releases.page())
    return status


if __name__ == "__main__":
    sys.exit(main())
