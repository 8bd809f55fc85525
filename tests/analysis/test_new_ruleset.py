"""The guide's commands run with the other docs, against an entry point that is not installed."""

import configparser
import tomllib

from latchwork.rules.registry import ENTRY_POINT_GROUP
from tests.test_docs import BLOCK, ROOT


def test_the_guide_packages_the_entry_point_that_it_runs():
    page = (ROOT / "docs" / "new-ruleset.md").read_text(encoding="utf-8")
    files = {title: text for _, title, text in BLOCK.findall(page)}
    record = configparser.ConfigParser()
    record.read_string(files["tumblers-1.0.dist-info/entry_points.txt"])
    declared = tomllib.loads(files["pyproject.toml"])["project"]["entry-points"]
    assert declared == {ENTRY_POINT_GROUP: dict(record[ENTRY_POINT_GROUP])}
