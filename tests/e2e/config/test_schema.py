import json
import re

import jsonschema
import pytest
import yaml

from rig.config_files import SHAPE_FAULTS, WHOLE, kind_of
from rig.product import ROOT, gfxbudget

MANUAL = {
    "budget": ["budgets.md", "scenes.md", "accepting.md"],
    "profile": ["devices.md"],
    "farm": ["farms.md"],
}


@pytest.fixture(scope="module")
def schemas():
    return gfxbudget("schema", expect=0).json


def faults(schema, text):
    """Dates become text, as they are to an editor."""
    document = json.loads(json.dumps(yaml.safe_load(text), default=str))
    return [error.message for error in jsonschema.Draft7Validator(schema).iter_errors(document)]


def keys_of(schema):
    """Every key's name and schema, but for the metrics."""
    if isinstance(schema, dict):
        if schema.get("additionalProperties") is False:
            yield from schema["properties"].items()
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else []:
        yield from keys_of(part)


def test_the_committed_copies_are_current(tmp_path):
    gfxbudget("schema", "--out", tmp_path, expect=0)
    made = {path.name: path.read_text() for path in tmp_path.iterdir()}
    kept = {path.name: path.read_text() for path in (ROOT / "schemas").iterdir()}
    current = made == kept
    assert current, "run: build/gfxbudget schema --out schemas"


def test_one_kind_can_be_asked_for(schemas):
    assert gfxbudget("schema", "farm", expect=0).json == schemas["farm"]
    assert gfxbudget("schema", "farm", "--json", "-", expect=0).json == schemas["farm"]
    assert "budget, profile or farm" in gfxbudget("schema", "phone", expect=2).err


def test_good_files_validate(schemas):
    for schema in schemas.values():
        jsonschema.Draft7Validator.check_schema(schema)
    files = [(kind_of(name), text) for name, text in WHOLE.items()]
    files += [("budget", path.read_text()) for path in (ROOT / "budgets").iterdir()]
    files += [("profile", path.read_text()) for path in (ROOT / "devices").iterdir()]
    for kind, text in files:
        assert faults(schemas[kind], text) == []


def test_bad_files_do_not(schemas):
    passed = [
        text for kind, text, _ in SHAPE_FAULTS if not faults(schemas[kind], text.replace("^", ""))
    ]
    assert passed == []


def test_metrics_are_offered_with_their_meaning(schemas):
    metrics = schemas["budget"]["definitions"]["budgets"]["properties"]
    assert len(metrics) > 60 and "pixel" in metrics["overdraw"]["description"]


@pytest.mark.parametrize("kind", MANUAL)
def test_the_manual_has_every_key_with_its_default(schemas, kind):
    lines = "".join((ROOT / "docs" / page).read_text() for page in MANUAL[kind]).splitlines()
    missing = set()
    metrics = schemas["budget"]["definitions"]["budgets"]["properties"]
    for name, key in keys_of(schemas[kind]):
        if name in metrics:
            continue
        default = key.get("default", "")
        default = default if isinstance(default, str) else json.dumps(default)
        if not any(re.search(rf"[`.]{name}[`.]", line) and default in line for line in lines):
            missing.add((name, default))
    assert missing == set()
