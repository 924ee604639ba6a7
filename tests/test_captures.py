import pytest

from tests import ledgers
from tests.support import LOGS


@pytest.mark.parametrize("ledger", sorted(LOGS.glob("*/ledger.jsonl")), ids=lambda p: p.parent.name)
def test_every_ledger_row_is_counted_as_its_client_saw_it(ledger):
    ledgers.check(ledger.parent)
