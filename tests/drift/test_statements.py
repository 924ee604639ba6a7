import subprocess
from pathlib import Path

import pytest

from denylog.drift.classfile import ClassFile
from denylog.drift.statements import statements
from denylog.drift.values import HOLE
from tests.drift.classes import Assembler
from tests.support import need


def logged(data):
    return {(s.level, s.text.replace(HOLE, "{}")) for s in statements(ClassFile(data)) if s.level}


@pytest.mark.parametrize("concatenation", ["inline", "indyWithConstants"])
def test_messages_are_put_together_as_a_run_would(tmp_path, concatenation):
    source = Path(__file__).with_name("Wordings.java")
    command = [need("javac"), f"-XDstringConcat={concatenation}", "-d", tmp_path, source]
    subprocess.run(command, check=True)
    warnings = [
        "[{}] an argument for a constant",
        "joined {} and {} to {}",
        "built no for {} end",
        "built yes for {} end",
        "formatted {}, {}% of all",
        "chosen one",
        "chosen few",
        "helped lookup",
        "helped lookup, topic={}",
        "helped connect",
        "caught {}",
        "captured first",
        "captured later",
    ]
    wanted = {("DEBUG", "returned {}"), ("DEBUG", "{}"), *(("WARN", text) for text in warnings)}
    assert logged((tmp_path / "Wordings.class").read_bytes()) == wanted


def test_jettys_request_log_format_is_spelled_out():
    factory = Assembler("Factory")
    factory.code += b"\x01\x01" + factory.text('%{client}a %{dd/MMM/yyyy}t "%r" %s')
    descriptor = "(Ljava/lang/Object;Ljava/lang/String;)V"
    factory.code += factory.call("org/eclipse/jetty/server/CustomRequestLog", "<init>", descriptor)
    assert logged(bytes(factory)) == {
        ("INFO", '{} [{} {}] "{} {} {}" ' + s) for s in ("401", "403")
    }
