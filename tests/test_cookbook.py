"""Every example of docs/cookbook.md, read from the page and run on the simulated lake."""

import re
from pathlib import Path

import pytest

from sportlake.lake import Lake

PAGE = (Path(__file__).parents[1] / "docs" / "cookbook.md").read_text(encoding="utf-8")
QUESTIONS = dict(re.findall(r"### (.+)\n\n```sql\n((?s:.+?))```", PAGE))

# What must hold of each answer, by a word of its question.
EXPECTED = {
    "standings": lambda a: a.wins.sum() == a.losses.sum() > 0 == a.run_differential.sum(),
    "home runs": lambda a: a.home_runs.is_monotonic_decreasing and a.name.notna().all(),
    "flattered": lambda a: a.fip[0] > a.era[0] and (a.starts >= 10).all(),
    "parks": lambda a: a.run_factor.iloc[0] > 1 > a.run_factor.iloc[-1],
    "base and out": lambda a: len(a) == 8 and (a["0"] > a["2"]).all() and a["0"][7] > a["0"][0],
    "calibrated": lambda a: ((a.won - a.expected).abs() < 2 / a.games**0.5).all(),
    "underdog": lambda a: ((a.units / a.bets - a.roi).abs() < 1e-9).all() and (a.roi > -1).all(),
    "warm": lambda a: len(a) > 1 and a.runs_a_game.between(5, 14).all(),
    "each count": lambda a: len(a) == 12 and a.fastballs.between(0.1, 0.95).all(),
    "box": lambda a: a.rushes.sum() > 1000 and a.stuffed.between(0, 1).all(),
}


def test_the_page_has_ten_questions():
    assert len(QUESTIONS) == len(EXPECTED) == 10


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_question_gets_a_sound_answer(demo_lake, question):
    [holds] = [check for word, check in EXPECTED.items() if word in question]
    answer = Lake(demo_lake).query(QUESTIONS[question])
    assert len(answer)
    assert holds(answer), answer


def test_the_python_example_adds_features_to_its_rows(demo_lake):
    [code] = re.findall(r"```python\n(.+?)```", PAGE, re.DOTALL)
    lake = Lake(demo_lake)
    latest = lake.query(
        "select team, season from team_daily order by date desc, games desc limit 2"
    )
    teams, season = latest.team, latest.season[0]
    simulated = {'"NYA"': repr(teams[0]), '"BOS"': repr(teams[1]), "2019": str(season)}
    for real, ours in (simulated | {'Lake("data/lake")': "answer = lake"}).items():
        code = code.replace(real, ours)
    exec(code, names := {"lake": lake})
    answer = names["answer"]
    assert list(answer) == ["side", "placed", "as_of", "wins", "woba"]
    assert list(answer.as_of.astype(str)) == list(answer.placed)
