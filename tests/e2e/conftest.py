"""Options and fixtures for any end-to-end test."""

import shutil
import sys
from pathlib import Path

import pytest

# Bytecode goes to build/. This file's own was written before it could say so.
HERE = Path(__file__).resolve().parent
sys.pycache_prefix = sys.pycache_prefix or str(HERE.parents[1] / "build/pycache")
shutil.rmtree(HERE / "__pycache__", ignore_errors=True)

pytest.register_assert_rewrite("rig.phone.bench", "rig.farms.studio", "rig.host")

from rig import needs  # noqa: E402
from rig.farms.studio import open_studio, stf_server  # noqa: E402, F401
from rig.host import host  # noqa: E402, F401
from rig.phone.bench import bench  # noqa: E402, F401
from rig.product import gfxbudget  # noqa: E402
from rig.stores import postgres, store, stores  # noqa: E402, F401
from rig.tracer import display  # noqa: E402, F401


def pytest_addoption(parser: pytest.Parser) -> None:
    programs = ", ".join(sorted(needs.SLOW_PROGRAMS))
    parser.addoption("--quick", action="store_true", help=f"skip the tests that need {programs}")


def skip_at_a_slow_program(event: str, arguments: tuple) -> None:
    if event == "subprocess.Popen":
        needs.skip_if_slow(Path(arguments[0]).name)


def pytest_configure(config: pytest.Config) -> None:
    """Watches what the tests start, so that none needs a mark which could be forgotten."""
    needs.quick = config.getoption("quick")
    if needs.quick:
        sys.addaudithook(skip_at_a_slow_program)


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
    """Counts these apart, so that the list of skipped tests shows only what is missing."""
    left_out = report.skipped and needs.LEFT_OUT in str(report.longrepr)
    return ("left out", "-", "LEFT OUT") if left_out else None


@pytest.fixture(scope="session")
def commands() -> list[dict]:
    return gfxbudget("manual", "--json", "-", expect=0).json["commands"]
