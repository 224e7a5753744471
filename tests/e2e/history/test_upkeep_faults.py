"""A change to a history is whole or absent, wherever the server's connection is lost."""

import pytest

from rig.history import COLUMNS, History
from rig.postgres_proxy import proxy_to
from rig.product import gfxbudget

ROWS = [
    (f"2026-03-0{day}", f"c{day}", "r15", scene, "fps", 60)
    for day, scene in enumerate(("cave", "cave", "hall"), 1)
]


@pytest.mark.parametrize(
    "words", ["delete --scene cave", "rename --scene cave --to hall", "merge other.db"]
)
def test_a_lost_connection_leaves_the_history_as_it_was(tmp_path, stores, words):
    other = History(tmp_path, location=tmp_path / "other.db")
    other.seed([2, 2])
    command = ("history", *words.split(), "--history")
    whole, broken = (History(tmp_path, location=stores.new("postgres")) for _ in range(2))
    for history in whole, broken:
        history.load(history.table(ROWS, COLUMNS))
    before = broken.export()
    with proxy_to(whole.path) as proxy:
        gfxbudget(*command, proxy.url, cwd=tmp_path, expect=0)
    trips = proxy.trips
    with proxy_to(broken.path) as proxy:
        for trip in range(trips // 2, trips + 1):  # the first half opens the history and reads
            proxy.reset(trip, "request")
            assert not gfxbudget(*command, proxy.url, cwd=tmp_path, expect=3).out
    assert broken.export() == before != whole.export()
