from datetime import date

import pytest

from sportlake.jobs.reference import GUTS_SOURCE, PARKS_SOURCE, PLAYERS_SOURCE, TEAM_ALIASES_SOURCE
from sportlake.jobs.reference.players import PlayerIds
from sportlake.jobs.reference.teams import Teams

REGISTER = "key_mlbam,key_retro,name_last,name_first,mlb_played_first\n"
GUTS = (
    "Season,wOBA,wOBAScale,wBB,wHBP,w1B,w2B,w3B,wHR,runSB,runCS,R/PA,R/W,cFIP\n"
    "2019,.32,1.1,.7,.7,.9,1.2,1.5,2,.2,-.4,.12,10,3.2\n"
    "2018,.31,1.1,.7,.7,.9,1.2,1.5,2,.2,-.4,.12,10,3.1\n"
)


@pytest.mark.parametrize(
    ("names", "season", "team"),
    [
        (["LOS", "LAD", "los angeles dodgers", "119"], 2019, "LAN"),
        (["CUB", "CHC"], 2020, "CHN"),
        (["SFO", "SFG", "SF"], 2020, "SFN"),
        (["BRS"], 2020, "BOS"),
        (["HOW"], 2019, "HOU"),
        (["MIA", "FLA"], 2011, "FLO"),
        (["MIA", "FLA"], 2012, "MIA"),
        (["ATH", "OAK"], 2024, "OAK"),
        (["ATH", "OAK"], 2025, "ATH"),
        (["AZ", "D-backs"], 2024, "ARI"),
        (["ANA", "LAA"], 1980, "CAL"),
        (["WSN"], 2004, "MON"),
        (["St Louis Cardinals"], 2019, "SLN"),
        (["Washington Senators"], 1955, "WS1"),
        (["Washington Senators"], 1965, "WS2"),
        (["Chicago", "Rockies"], 1990, None),
    ],
)
def test_codes_and_names_resolve_to_the_team_of_their_season(reference, names, season, team):
    teams = Teams(reference["team_aliases"])
    assert {teams.resolve(name, season) for name in names} == {team}


def test_users_add_aliases_and_teams(read):
    own = "team,aliases\nbos,Sawx\nMIA,Fish\nZZZ,Zeds|Zees"
    teams = Teams(read(TEAM_ALIASES_SOURCE, {"reference/team_aliases.csv": own}).table)
    found = [teams.resolve(name, 2010) for name in ("sawx", "Fish", "Zees", "Red Sox", "MIA")]
    assert found == ["BOS", "FLO", "ZZZ", "BOS", "FLO"]


def test_a_users_alias_wins_over_a_bundled_one(read):
    own = "team,aliases,first_season\nANA,LA,\nBOS,Sawx,2030"
    teams = Teams(read(TEAM_ALIASES_SOURCE, {"reference/team_aliases.csv": own}).table)
    assert [teams.resolve(name, 2019) for name in ("LA", "LAD", "BOS")] == ["ANA", "LAN", "BOS"]


def test_every_bundled_park_is_complete(read):
    parks = read(PARKS_SOURCE, {})
    needed = ["latitude", "longitude", "altitude_m", "roof", "time_zone"]
    assert parks.issues == [] and not any(parks.table[name].null_count for name in needed)
    venues = parks.table["mlbam_id"].drop_null()
    assert len(venues) == len(venues.unique())


def test_a_users_park_changes_only_the_values_that_it_gives(read):
    own = "park_id,roof,latitude,time_zone\nBOS07,Dome,,\nA,tent,,\nB,,142,\nC,,,Mars/Olympus"
    parks = read(PARKS_SOURCE, {"reference/parks.csv": own})
    assert (parks.rows["BOS07"]["roof"], parks.rows["BOS07"]["latitude"]) == ("dome", 42.346)
    assert parks.kinds == ["unknown roof", "impossible position", "unknown time zone"]


def test_a_rookie_has_a_provisional_id_until_retrosheet_gives_him_one(read):
    spring = {"register/people-old.csv": REGISTER + "7,,Rookie,Test,2025\n8,,Farmhand,Test,"}
    before = read(PLAYERS_SOURCE, spring)
    assert list(before.rows) == ["mlbam7"]
    assert (PlayerIds(before.table)[7], PlayerIds(before.table)[9]) == ("mlbam7", "mlbam9")

    after = read(
        PLAYERS_SOURCE, {"register/people.csv": REGISTER + "7,rookt001,Rookie,Test,"} | spring
    )
    assert (list(after.rows), PlayerIds(after.table)[7]) == (["rookt001"], "rookt001")
    assert after.rows["rookt001"]["name"] == "Test Rookie"


def test_a_seasons_constants_are_unknown_until_it_is_over(read):
    files = {"fangraphs/guts.csv": GUTS}
    full = read(GUTS_SOURCE, files).rows
    assert (full[2019]["cfip"], full[2019]["w_1b"], full[2019]["runs_per_pa"]) == (3.2, 0.9, 0.12)
    assert read(GUTS_SOURCE, files, morning=date(2019, 9, 1)).rows == {2018: full[2018]}
