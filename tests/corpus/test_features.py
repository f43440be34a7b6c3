"""The game features against published figures. Run with -s to see what was measured."""

import numpy as np
import pandas as pd

from sportlake.jobs.leaks import check_leaks
from sportlake.jobs.reference.teams import Teams
from sportlake.lake import Lake

WEIGHTS = ["w_bb", "w_hbp", "w_1b", "w_2b", "w_3b", "w_hr"]


def seasons_end(lake, table):
    return lake.query(f"""
        select * from {table} where season between 2010 and 2024
        qualify date = max(date) over (partition by season)
    """)


def test_weights_and_fip_constant_are_close_to_fangraphs(corpus_lake, real_data):
    ours = seasons_end(Lake(corpus_lake), "league_daily").set_index("season")
    guts = pd.read_csv(real_data / "raw/fangraphs/guts.csv", index_col="Season").loc[ours.index]
    theirs = guts[["wBB", "wHBP", "w1B", "w2B", "w3B", "wHR", "cFIP"]].to_numpy()
    gaps = (ours[[*WEIGHTS, "cfip"]] - theirs).abs().max(skipna=False)
    print(gaps)
    assert len(ours) == 15
    assert (gaps[WEIGHTS] <= 0.03).all()
    assert gaps["cfip"] <= 0.02


def test_park_factors_follow_fangraphs_in_every_season(corpus_lake, real_data):
    lake = Lake(corpus_lake)
    homes = lake.query("""
        select season, home_team as team, mode(park_id) as park_id from games
        where game_type = 'regular' group by all
    """)
    teams = Teams(lake.arrow("from team_aliases"))
    files = (real_data / "extras/parks/fangraphs_park_factors").glob("*.csv")
    theirs = pd.concat(map(pd.read_csv, files)).rename(columns={"Season": "season"})
    theirs["team"] = list(map(teams.resolve, theirs["Team"], theirs["season"]))
    both = theirs.merge(homes, on=["season", "team"]).merge(
        seasons_end(lake, "park_factors"), on=["season", "park_id"]
    )
    by_season = both.groupby("season")[["run_factor", "Basic (5yr)"]]
    correlations = by_season.apply(lambda rows: rows.corr().iloc[0, 1])
    print(correlations, both["run_factor"].corr(both["Basic (5yr)"]))
    assert by_season.size().to_dict() == dict.fromkeys(range(2016, 2025), 30)
    assert correlations.min() >= 0.85


def test_our_elo_foretells_seasons_that_it_was_not_fitted_on(corpus_lake):
    games = Lake(corpus_lake).query("""
        select home_win, elo_prob, elo_prob_538, rating_prob_538 from game_features
        where season between 2016 and 2019 and game_type = 'regular' and home_win is not null
    """)
    won = games.pop("home_win") == 1
    losses = -np.log(games.where(won, 1 - games, axis=0)).mean()
    print(len(games), losses)
    assert len(games) > 9700
    assert losses["elo_prob"] <= 0.6750


def test_the_last_morning_of_2019_has_lahmans_team_totals(corpus_lake, real_data):
    ours = seasons_end(Lake(corpus_lake), "team_daily").query("season == 2019").set_index("team")
    lahman = pd.read_csv(real_data / "extras/lahman/Teams.csv", index_col="teamIDretro")
    theirs = lahman.query("yearID == 2019").loc[ours.index, ["W", "L", "R", "RA", "H", "HR", "BB"]]
    totals = ours[["wins", "losses", "r", "runs_allowed", "h", "hr", "bb"]]
    assert len(ours) == 30
    assert totals.to_numpy().tolist() == theirs.to_numpy().tolist()


def test_2018_and_2019_are_free_of_leaks(real_data, spark):
    report = check_leaks([real_data / "raw"], range(2018, 2020), spark=spark).to_pandas()
    assert {"double header", "inside a suspended game"} <= set(report["occasion"])
    assert report["changed"].dropna().tolist() == []


def test_ten_nights_of_2019_equal_their_historical_rows(real_data, spark):
    report = check_leaks(
        [real_data / "raw"], range(2019, 2020), samples=10, tables=["game_features"], spark=spark
    ).to_pandas()
    print(report.query("table == 'game_features'"))
    assert report["cut"].nunique() == 10
    assert report["changed"].dropna().tolist() == []
