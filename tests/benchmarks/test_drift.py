"""`denylog drift` on a broker's whole class path, against unpacking every class of it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.benchmarks.measure import record, run
from tests.lab.kafka import release as kafka
from tests.lab.pulsar import release as pulsar
from tests.support import need

UNPACK = """
import pathlib, sys, zipfile
for path in pathlib.Path(sys.argv[1]).iterdir():
    with zipfile.ZipFile(path) as jar:
        for name in jar.namelist():
            name.endswith(".class") and jar.read(name)
"""


@pytest.fixture(scope="module", params=["pulsar-4.0.6", "pulsar-5.0.2", "kafka-4.4.0"])
def lib(request, tmp_path_factory):
    need("mvn")
    system, version = request.param.split("-")
    home = tmp_path_factory.mktemp("broker")
    folder = home / request.param
    folder.mkdir()
    java = (pulsar if system == "pulsar" else kafka).broker(home, version)
    for jar in map(Path, java.classpath.split(os.pathsep)[1:]):
        (folder / f"{jar.parts[-4]}-{jar.name}").symlink_to(jar)
    subprocess.run(["tar", "-chf", f"{folder}.tar", "-C", folder, "."], check=True)
    return folder


def test_unpacking_every_class(benchmark, lib):
    command = [sys.executable, "-c", UNPACK, lib]
    record(benchmark, f"drift, {lib.name}", "unpack every class", lambda: run(command), rounds=1)


@pytest.mark.parametrize("ending", ["", ".tar"], ids=["folder", "tar"])
def test_drift(benchmark, lib, ending):
    def once():
        usage = run([sys.executable, "-m", "denylog", "drift", f"{lib}{ending}"])
        assert "known wordings, no findings" in usage.output
        return usage

    record(benchmark, f"drift, {lib.name}", f"denylog drift, {ending[1:] or 'folder'}", once)
