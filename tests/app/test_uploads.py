import pytest

from semincl_core.experiments.caching import cached
from semincl_core.ui.uploads import BUDGET_BYTES, ServerFull, within_budget


class Table:
    pass


def upload():
    return within_budget(Table, lambda table: BUDGET_BYTES * 2 // 5)


def test_uploads_are_refused_past_the_budget_until_one_is_given_up():
    tables = [upload(), upload()]
    with pytest.raises(ServerFull, match="no room for your file"):
        upload()
    cached(4)(lambda key: "a result")(("settings with", tables.pop()))  # Only a cache holds it now.
    assert isinstance(upload(), Table)
