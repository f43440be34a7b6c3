"""The manual agrees with the product."""

import re
import sys
from pathlib import Path
from types import ModuleType

import pytest
from pyspark import cloudpickle

from sportlake.jobs.catalog import Catalog, discover
from sportlake.jobs.manual import table_reference
from sportlake.jobs.runner import build
from sportlake.lake import Lake, session

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_table_reference_is_current():
    written = (ROOT / "docs/tables.md").read_text(encoding="utf-8")
    assert written == table_reference(discover()), "run python -m sportlake.jobs.manual"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.fixture
def example(tmp_path, monkeypatch):
    """A module from the architecture page, by the file name in its first line."""

    def load(name):
        page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
        code = re.search(rf"```python\n# {name}\n(.*?)```", page, re.DOTALL)[1]
        module = ModuleType(Path(name).stem)
        module.__file__ = str(tmp_path / "example.py")
        Path(module.__file__).write_text(code)
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(code, vars(module))
        cloudpickle.register_pickle_by_value(module)
        return module

    return load


def test_the_example_source_builds(example, spark, tmp_path):
    (tmp_path / "raw/payrolls").mkdir(parents=True)
    (tmp_path / "raw/payrolls/all.csv").write_text("Year;Team;Dollars\n2024;ZZA;1,5\n")
    catalog = Catalog((example("jobs/payrolls.py").SOURCE,))
    build(tmp_path / "lake", [tmp_path / "raw"], spark=spark, catalog=catalog)
    assert Lake(tmp_path / "lake").read("payrolls").to_numpy().tolist() == [[2024, "ZZA", 1.5]]


def test_the_example_table_counts_home_wins(example, spark, demo_lake):
    lake = Lake(demo_lake)
    wins = example("features/home_wins.py").home_wins(session.read(spark, lake.snapshot("games")))
    expected = lake.query("select count(*) from games where home_score > away_score").iat[0, 0]
    assert sum(row.wins for row in wins.collect()) == expected > 0
