from datetime import date

import pytest

from sportlake.jobs.retrosheet import RETROSHEET
from sportlake.lake.files import RawFile

EVENTS, LOG, SLATE = "retrosheet/2021HHH.EVA", "retrosheet/gl2021.txt", "slate/tonight.csv"
SCHEDULE = "retrosheet/2021schedule.csv"


def statuses(found):
    return {game["game_id"][-5:]: game["status"] for game in found.games}


def test_an_event_file_alone_gives_the_game(retro):
    info = ["site,HHH01", "starttime,7:05", "temp,0", "windspeed,-1", "attendance,900", "wp,a1"]
    found = retro.read(retro.account("HR", "K*3", "E6", "K*3", info=info))
    expected = {
        "park_id": "HHH01",
        "start_time": "19:05",
        "temperature_f": None,
        "wind_mph": None,
        "attendance": 900,
        "winner": "AAA",
        "away_line_score": "1",
        "away_errors": 1,
        "home_left_on_base": 1,
        "outs": 6,
        "away_lineup": "a1,a2,a3,a4,a5,a6,a7,a8,a9",
        "known_on": date(2021, 4, 1),
    }
    assert {name: found.games[0][name] for name in expected} == expected
    assert (found.pitching["a1"]["decision"], found.pitching["h1"]["decision"]) == ("W", None)


def test_a_game_log_alone_gives_the_game(retro):
    [game] = retro.read({LOG: retro.game_log(score=(11, 2), f20="0(11)0", f21="20x")}).games
    assert (game["game_id"], game["source"], game["winner"]) == ("HHH202104010", "gamelog", "AAA")
    assert (game["away_line_score"], game["home_line_score"]) == ("0,11,0", "2,0")


def test_a_log_fills_in_what_the_event_file_lacks_and_a_different_score_is_reported(retro):
    found = retro.read({EVENTS: retro.account("HR"), LOG: retro.game_log(f18=500)})
    [game] = found.games
    assert (game["away_score"], game["home_score"], game["attendance"]) == (1, 0, 500)
    assert found.issues[0].reason.startswith("score differs")


def test_an_unreadable_log_line_is_set_aside(retro):
    found = retro.read({LOG: retro.game_log() + retro.game_log("20210402")[:40]})
    assert (len(found.games), [issue.line for issue in found.issues]) == (1, [2])


def test_a_forfeit_with_no_event_file_is_kept_and_labelled(retro):
    [game] = retro.read({LOG: retro.game_log(score=(0, 0), f12=0, f15="H")}).games
    assert (game["status"], game["winner"], game["home_score"]) == ("forfeit", "HHH", None)


def test_an_all_star_game_is_labelled_and_has_no_lines(retro):
    found = retro.read({"retrosheet/2021AS.EVE": retro.account("HR")})
    assert (found.games[0]["game_type"], found.events[0]["game_type"]) == ("allstar", "allstar")
    assert found.batting_lines == found.pitching_lines == []


@pytest.mark.parametrize(
    ("comment", "day"),
    [
        ("suspended,20210409,HHH01,rain", 9),
        ("Suspend=20210409,,1,0,3", 9),
        ("suspended for two", 1),
    ],
)
def test_a_suspended_game_is_known_on_its_completion(retro, comment, day):
    found = retro.read(retro.account("K", f'com,"{comment}"', "K"))
    rows = found.games + found.events + found.batting_lines + found.pitching_lines
    assert {row["known_on"] for row in rows} == {date(2021, 4, day)}


def test_a_suspension_that_only_the_log_records_reaches_every_table(retro):
    log = retro.game_log(score=(0, 0), f14="20210409,,0,0,1")
    found = retro.read({EVENTS: retro.account("K"), LOG: log})
    rows = found.games + found.events + found.batting_lines
    assert {row["known_on"] for row in rows} == {date(2021, 4, 9)}


def test_a_cut_keeps_only_games_finished_before_that_morning(retro):
    files = {
        EVENTS: retro.account("K")
        + retro.account("K", 'com,"Suspend=20210403,,0,0,1"', game_id="HHH202104020")
        + retro.account("K", game_id="HHH202104030"),
        LOG: retro.game_log() + retro.game_log("20210402", f14="20210403,,0,0,1"),
    }
    cut = {
        name: RETROSHEET.cut(RawFile.holding(name, text.encode()), date(2021, 4, 3))
        for name, text in files.items()
    }
    assert statuses(retro.read(cut)) == {"04010": "final"}


@pytest.mark.parametrize(
    ("name", "seasons"),
    [
        ("retrosheet/a.zip/WS11921.ROS", [1921]),
        ("retrosheet/1921NY1.EDN", [1921]),
        ("retrosheet/GL2019 (1).TXT", [2019]),
        ("retrosheet/glws.txt", None),
        ("retrosheet/2020sched-orig.csv", []),
        ("retrosheet/reference/teams.csv", []),
    ],
)
def test_a_files_name_gives_its_season(name, seasons):
    assert RETROSHEET.seasons_of(RawFile.holding(name, b"")) == seasons


def test_a_schedule_adds_only_games_still_to_come(retro):
    line = '"202104{:02}","0","Thu","AAA","AL",1,"HHH","NL",1,"n","{}",""\n'.format
    schedule = "Date,Num\n" + line(1, "") + line(2, "") + line(3, "") + line(4, "Rain")
    found = retro.read({LOG: retro.game_log("20210402", f17="HHH01"), SCHEDULE: schedule})
    assert statuses(found) == {"04020": "final", "04030": "scheduled"}
    assert (found.games[1]["park_id"], found.games[1]["home_score"]) == ("HHH01", None)


def test_a_slate_takes_teams_parks_and_starters_as_people_type_them(retro):
    slate = "Date;Home;Away;Time;Park;Home Starter;Away Starter\n"
    slate += "2021-04-05;hens;Ants;7:10 pm;hen house;Ace, Alpha;999\n"
    found = retro.read({SLATE: slate})
    [game] = found.games
    assert (game["game_id"], game["away_team"], game["park_id"]) == ("HHH202104050", "AAA", "HHH01")
    assert (game["home_starter_id"], game["away_starter_id"]) == ("acesa001", "mlbam999")
    assert (game["start_time"], game["status"], found.issues) == ("19:10", "scheduled", [])


@pytest.mark.parametrize(
    ("typed", "noted"), [("TBD", []), ("Alpha Acer", ["debut"]), ("Beta Twin", ["give his id"])]
)
def test_a_starter_who_cannot_be_told_has_no_id(retro, typed, noted):
    found = retro.read({SLATE: f"date,home,away,home_starter\n2021-04-05,HHH,AAA,{typed}\n"})
    assert found.games[0]["home_starter_id"] is None
    assert [word for word in noted for issue in found.issues if word in issue.reason] == noted
    assert len(found.issues) == len(noted)


def test_bad_slate_rows_are_set_aside_with_their_lines(retro):
    rows = ["2021-04-05,HHH,AAA", "2021-04-05,HHH,AAA", "2021-04-06,HHH,Owls", "2021-04-07,,AAA"]
    found = retro.read({SLATE: "\n".join(["date,home,away", *rows])})
    assert [(issue.line, issue.reason.partition(":")[0]) for issue in found.issues] == [
        (3, "repeated game"),
        (4, "unknown team"),
        (5, "missing value"),
    ]


def test_results_replace_a_slate_and_its_rained_out_games_are_dropped(retro):
    days = ["2021-04-01,", "2021-04-02,true", "2021-04-03,", "2021-04-04,", "2021-04-05,"]
    slate = "date,suspended,home,away\n" + "".join(f"{day},HHH,AAA\n" for day in days)
    logs = (
        retro.game_log("20210403") + retro.game_log("20210404", 1) + retro.game_log("20210404", 2)
    )
    assert statuses(retro.read({LOG: logs, SLATE: slate})) == {
        "04020": "suspended",
        "04030": "final",
        "04041": "final",
        "04042": "final",
        "04050": "scheduled",
    }
