import json
from datetime import date

import pyarrow as pa
import pytest

from sportlake.jobs.reference.players import PLAYERS
from sportlake.jobs.retrosheet import RETROSHEET
from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile

FEED, SCHEDULE = "statsapi/7.json", "statsapi/schedule.json"
TEAMS = {"away": {"id": 1}, "home": {"id": 2}}
ROOKIE, ACE = 555, 101


def status(state):
    over = state.startswith(("Final", "Postponed", "Cancelled"))
    return {"detailedState": state, "abstractGameState": "Final" if over else "Live"}


def box(number, batting, pitching, **more):
    player = {"person": {"id": number}, "position": {"code": "1"}, **more}
    player["stats"] = {"batting": batting, "pitching": pitching}
    return {"pitchers": [number] if pitching else [], "players": {f"ID{number}": player}}


def feed(state="Final", ended="2021-04-02T06:30:00Z", game_type="R"):
    """A rookie homers off the home team's ace, in a game that ends after midnight."""
    homer = {"atBats": 1, "hits": 1, "homeRuns": 1, "runs": 1}
    matchup = {"batter": {"id": ROOKIE}, "pitcher": {"id": ACE}}
    play = {
        "result": {"eventType": "home_run"},
        "about": {"isTopInning": True, "endTime": ended},
        "matchup": matchup | {"batSide": {"code": "R"}, "pitchHand": {"code": "L"}},
        "playEvents": [{"hitData": {"trajectory": "fly_ball"}}],
    }
    runs = {"away": {"runs": 1}, "home": {"runs": 0}}
    about = {
        "game": {"type": game_type, "doubleHeader": "N", "gameNumber": 1},
        "datetime": dict.fromkeys(["officialDate", "originalDate"], "2021-04-01"),
        "status": status(state),
        "teams": TEAMS,
        "venue": {"id": 9, "timeZone": {"offset": -5}},
        "players": {"ID101": {"id": ACE, "pitchHand": {"code": "L"}}},
        "weather": {"temp": "70", "wind": "9 mph, Out To RF"},
    }
    boxes = {
        "away": box(ROOKIE, homer | {"plateAppearances": 1}, {}, battingOrder="100"),
        "home": box(ACE, {}, homer | {"battersFaced": 1, "earnedRuns": 1}),
    }
    live = {
        "plays": {"allPlays": [play]},
        "linescore": {"innings": [runs], "teams": runs},
        "boxscore": {"teams": boxes},
    }
    return json.dumps({"gamePk": 7, "gameData": about, "liveData": live})


def schedule(*listings):
    def entry(day, state, more):
        teams = {side: {"team": team} for side, team in TEAMS.items()}
        teams["home"]["probablePitcher"] = {"id": ACE, "fullName": "Alpha Ace"}
        game = {"gamePk": 7, "gameType": "R", "gameDate": f"{day}T23:10:00Z", "officialDate": day}
        return game | {"status": status(state), "teams": teams, "venue": {"id": 9}} | more

    return json.dumps({"dates": [{"date": x[0], "games": [entry(*x)]} for x in listings]})


def test_a_finished_feed_gives_the_game_and_its_lines(retro):
    found = retro.read({FEED: feed()})
    [game], batter, pitcher = found.games, found.batting["mlbam555"], found.pitching["acesa001"]
    assert (game["game_id"], game["winner"], game["game_pk"]) == ("HHH202104010", "AAA", 7)
    assert (game["known_on"], game["park_id"]) == (date(2021, 4, 1), "HHH01")
    assert (game["home_starter_hand"], game["wind_direction"]) == ("L", "torf")
    assert (batter["team"], batter["hr_vs_l"], batter["fly_balls"]) == ("AAA", 1, 1)
    assert (pitcher["team"], pitcher["hr_vs_r"], pitcher["er"]) == ("HHH", 1, 1)


@pytest.mark.parametrize(
    ("state", "statuses"),
    [("In Progress", ["scheduled"]), ("Suspended: Rain", ["suspended"]), ("Postponed", [])],
)
def test_an_unfinished_feed_adds_no_result(retro, state, statuses):
    found = retro.read({FEED: feed(state)})
    assert [game["status"] for game in found.games] == statuses
    assert [game["away_score"] for game in found.games] == [None] * len(statuses)
    assert found.batting_lines == []


def test_a_resumed_game_keeps_its_date_and_is_known_on_completion(retro):
    [game] = retro.read({FEED: feed(ended="2021-04-09T19:00:00Z")}).games
    assert (game["game_date"], game["known_on"]) == (date(2021, 4, 1), date(2021, 4, 9))


def test_a_final_feed_wins_over_any_other_listing_of_its_game(retro):
    listed = schedule(("2021-04-01", "Scheduled", {}))
    found = retro.read({FEED: feed(), "statsapi/again.json": feed("In Progress"), SCHEDULE: listed})
    assert ([game["status"] for game in found.games], len(found.pitching_lines)) == (["final"], 1)


def test_spring_training_is_left_out(retro):
    assert retro.read({FEED: feed(game_type="S")}).games == []


@pytest.mark.parametrize("game_id", ["HHH202104010", "HHH202104012"])
def test_retrosheet_takes_over_and_nothing_counts_twice(retro, game_id):
    files = {FEED: feed(), "retrosheet/2021HHH.EVA": retro.account("HR", game_id=game_id)}
    found = retro.read(files)
    assert [(game["game_id"], game["source"], game["game_pk"]) for game in found.games] == [
        (game_id, "events", 7)
    ]
    assert [row["player_id"] for row in found.batting_lines if row["hr"]] == ["a1"]


def test_a_feed_supplies_the_lines_that_a_game_log_lacks(retro):
    found = retro.read({FEED: feed(), "retrosheet/gl2021.txt": retro.game_log(score=(1, 0))})
    assert ([game["source"] for game in found.games], len(found.pitching_lines)) == (["gamelog"], 1)


def test_a_rookie_keeps_his_lines_when_the_register_names_him(retro):
    named = pa.Table.from_pylist([{"player_id": "rookr001", "mlbam_id": ROOKIE}], PLAYERS.schema)
    before = retro.read({FEED: feed()}).batting["mlbam555"]
    after = retro.read({FEED: feed()}, players=named).batting["rookr001"]
    assert after == before | {"player_id": "rookr001"}


def test_a_schedule_gives_coming_games_with_their_starters(retro):
    [game] = retro.read({SCHEDULE: schedule(("2021-04-01", "Scheduled", {}))}).games
    assert (game["home_starter_id"], game["away_starter_id"]) == ("acesa001", None)
    assert (game["status"], game["start_time"]) == ("scheduled", "18:10")


def test_a_postponed_game_moves_to_its_new_date_whatever_the_order_of_files(retro):
    makeup = {"doubleHeader": "Y", "gameNumber": 2}
    files = {
        "slate/old.csv": "date,home,away\n2021-04-01,HHH,AAA\n",
        "statsapi/b.json": schedule(("2021-04-08", "Scheduled", makeup)),
        "statsapi/a.json": schedule(("2021-04-01", "Postponed", {"officialDate": "2021-04-08"})),
        "statsapi/c.json": schedule(("2021-04-01", "Scheduled", {})),
    }
    assert [game["game_id"] for game in retro.read(files).games] == ["HHH202104082"]


def test_a_slate_names_the_starter_over_the_schedule(retro):
    slate = "date,home,away,home_starter\n2021-04-01,HHH,AAA,twinb001\n"
    files = {"slate/a.csv": slate, SCHEDULE: schedule(("2021-04-01", "Scheduled", {}))}
    [game] = retro.read(files).games
    assert (game["home_starter_id"], game["home_starter_name"]) == ("twinb001", "Beta Twin")
    assert game["game_pk"] == 7


def test_a_cut_drops_a_feed_until_the_morning_after_it_ends():
    file = RawFile.holding(FEED, feed(ended="2021-04-09T19:00:00Z").encode())
    assert RETROSHEET.cut(file, date(2021, 4, 9)) is None
    assert RETROSHEET.cut(file, date(2021, 4, 10)) == file.content


@pytest.mark.parametrize("text", [feed()[:99], "[]", '{"gameData": {}}', "[" * 100_000])
def test_a_file_that_is_no_feed_is_named(text):
    with pytest.raises(InputError, match=FEED):
        RETROSHEET.seasons_of(RawFile.holding(FEED, text.encode()))
