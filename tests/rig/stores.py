"""Fixtures that give a value for --history in each store."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from rig import needs
from rig.postgres import Postgres, programs, running_postgres

KINDS = ("sqlite", "postgres")


@pytest.fixture(scope="session")
def postgres() -> Iterator[Postgres]:
    needs.skip_if_slow("initdb")
    if not programs():
        needs.missing("PostgreSQL's server")
    with running_postgres(fsync="off", shared_buffers="16MB") as server:
        yield server


class Stores:
    def __init__(self, request: pytest.FixtureRequest, folder: Path) -> None:
        self.request, self.folder, self.files = request, folder, 0

    def new(self, kind: str) -> Path | str:
        """A file that does not exist yet, or a database without tables."""
        if kind == "postgres":
            server = self.request.getfixturevalue("postgres")
            url = server.empty_database()
            self.request.addfinalizer(lambda: server.spare.append(url))
            return url
        self.files += 1
        return self.folder / f"store-{self.files}.db"


@pytest.fixture
def stores(request: pytest.FixtureRequest, tmp_path: Path) -> Stores:
    return Stores(request, tmp_path)


@pytest.fixture(params=KINDS)
def store(request: pytest.FixtureRequest, stores: Stores) -> Path | str:
    return stores.new(request.param)
