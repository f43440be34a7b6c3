import csv
import shutil
import subprocess
from collections import Counter
from statistics import correlation

import pytest

from sportlake.demo import baseball
from sportlake.demo.baseball.game import expected_runs
from sportlake.lake import Lake


@pytest.fixture(scope="module")
def league():
    return baseball.simulate(0)


def test_a_seed_decides_the_league(league):
    def scores(league):
        return [game.innings for game in league.games]

    assert scores(baseball.simulate.__wrapped__(0)) == scores(league)
    assert scores(baseball.simulate.__wrapped__(1)) != scores(league)


def test_games_follow_the_rules(league):
    for game in league.games:
        outs = Counter()
        for play in game.plays:
            outs[play.inning, play.home_bats] += play.outs_made
        *complete, last = outs.values()
        assert set(complete) == {3} and len(complete) >= 16
        assert game.home_score != game.away_score
        assert last == 3 or game.home_score > game.away_score


def test_skill_shows_in_the_results(league):
    expected = [home - away for away, home in (expected_runs(g.fixture) for g in league.games)]
    assert correlation(expected, [g.home_score - g.away_score for g in league.games]) > 0.25


def test_the_lake_holds_the_simulated_games_and_matches_every_source(league, demo_lake):
    lake = Lake(demo_lake)
    games = lake.arrow(
        "select game_id, g.away_score, g.home_score, known_on from games g "
        "join odds using (game_id) join elo_538 using (game_id) join weather using (game_id) "
        "where home_open + elo_prob + high_c is not null"
    )
    played = {
        (g.fixture.id, g.away_score, g.home_score, g.fixture.resumed or g.fixture.date)
        for g in league.games
    }
    tonight = {(fixture.id, None, None, None) for fixture in league.tonight}
    assert {tuple(row.values()) for row in games.to_pylist()} == played | tonight


@pytest.mark.skipif(not shutil.which("cwevent"), reason="Chadwick is not installed")
def test_chadwick_reads_the_same_runs_from_the_event_files(league, demo_raw):
    folder = demo_raw / "retrosheet/events/2024"
    files = sorted(file.name for file in folder.glob("*.EVA"))
    command = ["cwevent", "-Q", "-y", "2024", "-f", "0,58-61", *files]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    runs = Counter()
    for game_id, *destinations in csv.reader(done.stdout.splitlines()):
        runs[game_id] += sum(int(base) >= 4 for base in destinations)
    season = [game for game in league.games if game.fixture.season == 2024]
    assert runs == {game.fixture.id: game.away_score + game.home_score for game in season}
    assert done.stderr == ""
