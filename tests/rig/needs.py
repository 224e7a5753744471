"""What a test needs beyond the checkout: skipped where it is absent, but a failure in CI."""

import os
import shutil
from pathlib import Path

import pytest

from rig.product import SHARED, TOOLS

# `pytest --quick` leaves out a test when it asks for one of these. Every phone and farm needs adb.
SLOW_PROGRAMS = {
    "adb",
    "node",
    "make",
    "act",
    "groovy",
    "javac",
    "mcs",
    "chromium",
    "Xvfb",
    "initdb",
}
LEFT_OUT = "--quick leaves out the tests that need"
quick = False


def skip_if_slow(name: str) -> None:
    if quick and name in SLOW_PROGRAMS:
        pytest.skip(f"{LEFT_OUT} {name}")


def missing(what: str):
    if os.environ.get("GFXBUDGET_SKIP_NOTHING"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


def shared(name: str) -> Path:
    """A file of the real data and reference tables that are kept beside the checkout."""
    if not (SHARED / name).exists():
        missing(f"../shared/{name}")
    return SHARED / name


def program(name: str) -> str:
    skip_if_slow(name)
    path = shutil.which(name, path=f"{TOOLS}/tools/bin{os.pathsep}{os.environ['PATH']}")
    if not path:
        missing(f"the program {name}")
    return path
