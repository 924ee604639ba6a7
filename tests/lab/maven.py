"""Turns Maven coordinates into a class path, resolved once and cached."""

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

import jinja2

FILES = Path(__file__).parent / "files"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "denylog-lab"
BUILD_CLASSPATH = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath"


class LabError(Exception):
    """The lab could not get or start something; the message says what."""


def render(template, **values):
    source = (FILES / template).read_text()
    return jinja2.Template(source, undefined=jinja2.StrictUndefined, trim_blocks=True).render(
        values
    )


def classpath(artifacts, boms=(), pins=(), exclusions=()):
    """Artifacts, BOMs and pins are `group:artifact:version`; exclusions are `group:artifact`."""
    pom = render("pom.xml", artifacts=artifacts, boms=boms, pins=pins, exclusions=exclusions)
    project = CACHE / "classpaths" / hashlib.sha256(pom.encode()).hexdigest()[:16]
    resolved = project / "classpath.txt"
    if not resolved.exists():
        if not shutil.which("mvn"):
            raise LabError("Maven (mvn) is not on PATH.")
        project.mkdir(parents=True, exist_ok=True)
        (project / "pom.xml").write_text(pom)
        # As global settings, ours merge with the user's own, which may hold a mirror of central.
        command = ["mvn", "--batch-mode", "--quiet", "--global-settings", FILES / "settings.xml"]
        command += [f"-Dmaven.repo.local={CACHE / 'repository'}", f"-Dmdep.outputFile={resolved}"]
        maven = subprocess.run(
            [*command, BUILD_CLASSPATH], cwd=project, capture_output=True, text=True
        )
        if maven.returncode:
            raise LabError(f"Maven could not resolve {artifacts[0]}:\n{maven.stdout[:2000]}")
    return resolved.read_text().strip().split(os.pathsep)
