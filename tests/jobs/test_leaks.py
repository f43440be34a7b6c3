"""Leaks planted in small tables over the simulated league, beside an honest one."""

from datetime import date

import pytest
from pyspark.sql import functions as F

from sportlake.jobs.catalog import Catalog, discover
from sportlake.jobs.leaks import check_leaks, sample_mornings
from sportlake.lake import Lake
from sportlake.lake.errors import UsageError
from sportlake.lake.table import DATE, LONG, SEASON, TEXT, Column, table

DOUBLE_HEADER, RESUMED = date(2021, 5, 8), date(2021, 5, 25)
WHO = [SEASON, Column("game_date", DATE, "", "morning")]
USES = {
    "honest": "past.known_on < game.game_date",
    "game_one": "past.known_on < game.game_date or (past.known_on = game.game_date"
    " and past.game_number = 1 and game.game_number = 2)",
    "suspended": "past.game_date < game.game_date",
    "whole_season": "true",
}


@table(
    key=["game_id"],
    columns=[
        Column("game_id", TEXT, "", "morning"),
        *WHO,
        *(Column(name, LONG, "Runs so far.", "morning") for name in USES),
        Column("own_runs", LONG, "Rightly labelled as known later.", "after"),
    ],
)
def planted(games):
    """The league's runs so far, counted in one honest way and three leaky ones."""
    return (
        games.alias("game")
        .crossJoin(games.alias("past"))
        .groupBy("game.game_id", "game.season", "game.game_date")
        .agg(
            *(F.expr(f"sum(if({used}, past.home_score, 0)) as {n}") for n, used in USES.items()),
            F.expr("max(game.home_score) as own_runs"),
        )
    )


@table(
    key=["team", "game_date"],
    columns=[Column("team", TEXT, "", "morning"), *WHO, Column("one", LONG, "", "morning")],
)
def winners(games):
    """Harmless values, in rows whose presence gives the result away."""
    won = games.where("winner is not null")
    return won.selectExpr("winner as team", "season", "game_date", "1 as one").distinct()


@pytest.fixture(scope="module")
def changed(demo_raw, spark, tmp_path_factory):
    raw = tmp_path_factory.mktemp("linked")
    for folder in demo_raw.iterdir():
        (raw / folder.name).symlink_to(folder)
    catalog = Catalog((*discover().ordered(["games"]), planted, winners))
    report = check_leaks(
        [raw], range(2021, 2022), dates=[RESUMED, DOUBLE_HEADER], spark=spark, catalog=catalog
    )
    return {(row["table"], row["cut"]): row["changed"] for row in report.to_pylist()}


def named(changes):
    return {change.split(" (")[0] for change in changes.split("; ")[0].split(", ")}


def test_a_double_header_exposes_a_feature_that_reads_game_one(changed):
    assert named(changed["planted", DOUBLE_HEADER]) == {"game_one", "whole_season"}


def test_a_suspended_game_exposes_a_feature_that_counts_it_from_its_start(changed):
    assert named(changed["planted", RESUMED]) == {"suspended", "whole_season"}


def test_rows_that_exist_only_with_hindsight_are_a_leak(changed):
    assert named(changed["winners", DOUBLE_HEADER]) == {"rows missing"}


def test_the_sample_holds_each_awkward_morning_and_reaches_every_season(demo_lake):
    mornings = sample_mornings(Lake(demo_lake), count=7, seed=0)
    days = {occasion: (day.month, day.day) for day, occasion in mornings.items()}
    assert days["double header"] == (5, 8)
    assert days["opening day"] == (4, 1)
    assert (5, 23) < days["inside a suspended game"] <= (5, 25)
    assert len(mornings) == 7
    assert {day.year for day in mornings} == {2021, 2022, 2023, 2024}


def test_raw_folders_without_games_are_refused_rather_than_passed(tmp_path):
    (tmp_path / "notes.txt").write_text("nothing yet")
    with pytest.raises(UsageError, match="no games"):
        check_leaks([tmp_path])
