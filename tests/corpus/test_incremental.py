"""Real corrections and downloads: an updated lake equals a fresh build of the same files."""

import shutil

import pytest

from sportlake.jobs.runner import build
from sportlake.lake import Lake
from sportlake.lake.diff import diff, version_before_change


@pytest.fixture
def raw(real_data, tmp_path):
    def add(path, source=None):
        source, target = source or real_data / "raw" / path, tmp_path / "raw" / path
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.rmtree(target, ignore_errors=True)
            return shutil.copytree(source, target)
        return shutil.copy(source, target)

    for season in (2018, 2019, 2020):
        add(f"retrosheet/gamelogs/gl{season}.txt")
    add("retrosheet/events/2019")
    add("retrosheet/events/2020")
    return add


@pytest.fixture
def update(spark, tmp_path):
    def update(name="lake"):
        build(tmp_path / name, [tmp_path / "raw"], spark=spark)
        return tmp_path / name

    return update


def test_the_2019_correction_reaches_every_table(raw, update, contents, real_data):
    raw("retrosheet/events/2019", real_data / "extras/retrosheet_2019_before_corrections")
    before = contents(update())
    raw("retrosheet/events/2019")
    assert before != contents(update()) == contents(update("fresh"))
    lake = Lake(update())
    events = lake.snapshot("events")
    changed = diff(lake, version_before_change(lake, events), events)
    assert {game[3:7] for game in changed["game_id"].to_pylist()} == {"2019"}


def test_successive_downloads_and_seasons_coming_and_going(
    raw, update, contents, real_data, tmp_path
):
    downloads = real_data / "extras/in_season_2019"
    odds, elo = sorted(downloads.glob("*.xlsx"), reverse=True), sorted(downloads.glob("*.csv"))
    for day, ratings in enumerate(elo):
        raw("odds/mlb odds 2019.xlsx", odds[min(day, len(odds) - 1)])
        raw("elo/mlb_elo_latest.csv", ratings)
        lake = update()
    assert contents(lake) == contents(update("downloaded"))
    raw("retrosheet/events/2018")
    assert contents(update()) == contents(update("added"))
    shutil.rmtree(tmp_path / "raw/retrosheet/events/2019")
    (tmp_path / "raw/retrosheet/gamelogs/gl2019.txt").unlink()
    assert contents(update()) == contents(update("removed"))
