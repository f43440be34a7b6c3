from datetime import date

import pytest
from click.testing import CliRunner

from sportlake.cli.main import main
from sportlake.jobs.retrosheet.tables import GAMES
from sportlake.lake.errors import SportlakeError
from sportlake.training.betting.ledger import grade
from sportlake.training.betting.prices import decimal_odds
from sportlake.training.predict import predict
from sportlake.training.train import train

TONIGHT = date(2018, 4, 20)
RESULT = ["known_on", "home_score", "away_score", "home_win", "outs"]


@pytest.fixture(scope="module")
def games(league):
    games = league(overlooked=0.5, seasons=range(2016, 2019), days=20, a_day=8)
    games.loc[games["game_date"] == date(2017, 4, 20), "known_on"] = date(2017, 10, 1)
    return games


@pytest.fixture(scope="module")
def model(games, lake_of, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    train("win-linear", lake_of(folder / "lake", games), folder, settings={"penalty": 10.0})
    return folder


def unplayed(games, since=TONIGHT):
    games = games.astype(dict.fromkeys(RESULT, object))
    games.loc[games["game_date"] >= since, ["status", *RESULT]] = ["scheduled", *[None] * 5]
    return games


def test_tonights_card_prices_each_game_and_is_graded_later(games, lake_of, model, tmp_path):
    lake = lake_of(tmp_path, unplayed(games))
    card = predict(model, lake, TONIGHT).rows.to_pandas()
    assert len(card) == 8
    edges = decimal_odds(card["offered_line"]) / decimal_odds(card["fair_line"]) - 1
    assert card["edge"].to_numpy() == pytest.approx(edges, abs=0.005)
    assert ((card["stake"] > 0) == (card["edge"] > 0.02)).all() and card["stake"].any()
    assert grade(lake).select(["games", "graded"]).to_pylist() == [{"games": 8, "graded": 0}]
    before = lake.read("predictions")

    lake_of(tmp_path, games)
    assert grade(lake).select(["games", "graded"]).to_pylist() == [{"games": 8, "graded": 8}]
    after = lake.read("predictions").merge(games[["game_id", "home_score", "away_score"]])
    won = (after["home_score"] > after["away_score"]) == (after["side"] == "home")
    profit = after["stake"] * (won * decimal_odds(after["line"]) - 1)
    assert after["profit"].fillna(0).to_numpy() == pytest.approx(profit)

    # Hindsight does not overwrite what was said before the game.
    predict(model, lake, TONIGHT)
    kept = ["game_id", "made_at", "ahead", "table_version"]
    assert lake.read("predictions")[kept].equals(before[kept])


def test_missing_results_are_named(games, lake_of, model, tmp_path):
    lake = lake_of(tmp_path, unplayed(games, date(2018, 4, 19)))
    with pytest.raises(SportlakeError, match="no result yet for Z00201804190, Z01"):
        predict(model, lake, TONIGHT)
    assert "predictions" not in lake.tables()
    assert "stale" in predict(model, lake, TONIGHT, allow_stale=True).notes[0]


@pytest.mark.parametrize("last", [date(2018, 4, 19), date(2018, 4, 17)])
def test_days_that_the_lake_has_never_heard_of_are_named(games, lake_of, model, tmp_path, last):
    gap = games["game_date"].between(date(2018, 4, 15), last)
    with pytest.raises(SportlakeError, match=f"no results from 2018-04-15 to {last}"):
        predict(model, lake_of(tmp_path, unplayed(games[~gap])), TONIGHT)


def test_opening_day_is_stale_only_if_last_season_is_missing(games, lake_of, model, tmp_path):
    games = unplayed(games, opening := date(2018, 4, 1))
    assert len(predict(model, lake_of(tmp_path, games), opening).rows) == 8
    with pytest.raises(SportlakeError, match="no results from 2016-04-21"):
        predict(model, lake_of(tmp_path, games[games["season"] != 2017]), opening)


def test_features_behind_the_games_are_refused(games, lake_of, model, tmp_path):
    lake_of(tmp_path, unplayed(games, date(2018, 4, 19)))
    lake = lake_of(tmp_path, unplayed(games), [GAMES])
    with pytest.raises(SportlakeError, match="game_features is behind"):
        predict(model, lake, TONIGHT, allow_stale=True)


def test_a_day_without_games_says_where_the_lake_ends(model):
    with pytest.raises(SportlakeError, match=r"no game on 2018-06-01.*2018-04-20"):
        predict(model, model / "lake", date(2018, 6, 1))


def test_a_day_that_was_trained_on_is_not_saved(model):
    assert "not forecasts" in predict(model, model / "lake", date(2016, 4, 5)).notes[0]
    assert not (model / "lake" / "predictions").exists()


def test_names_stay_text_and_doubtful_starters_are_marked(games, lake_of, model, tmp_path):
    tonight = unplayed(games).assign(home_starter_name="=1+1<script>", home_starter_debut=True)
    tonight = tonight.assign(away_starter_id=None, home_open=None, away_open=None)
    lake = lake_of(tmp_path / "lake", tonight)
    command = ["predict", str(model), "--lake", lake.path, "--date", str(TONIGHT), "--out"]
    for name in ("card.csv", "card.html"):
        assert CliRunner().invoke(main, [*command, str(tmp_path / name)]).exit_code == 0
    assert '"(unnamed)","\'=1+1<script> (debut)"' in (tmp_path / "card.csv").read_text()
    assert "=1+1&lt;script&gt; (debut)" in (tmp_path / "card.html").read_text()
