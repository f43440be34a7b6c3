import json

from sportlake.lake.files import RawFile


def pitch(code, balls, strikes):
    details = {"code": code, "type": {"code": "FF"}}
    count = {"balls": balls, "strikes": strikes}
    return {"type": "pitch", "isPitch": True, "details": details, "count": count}


def action(kind, player, **more):
    details = {"eventType": kind}
    return {"type": "action", "isPitch": False, "details": details, "player": {"id": player}} | more


def feed(events, runners=(), state="Final", pitcher=11):
    play = {
        "about": {"atBatIndex": 0, "inning": 1, "isTopInning": True},
        "result": {"eventType": "field_out", "homeScore": 0, "awayScore": 0},
        "count": {"outs": 1},
        "matchup": {
            "pitcher": {"id": pitcher},
            "batter": {"id": 21},
            "pitchHand": {"code": "R"},
            "batSide": {"code": "L"},
        },
        "playEvents": [event | {"index": index} for index, event in enumerate(events)],
        "runners": list(runners),
    }
    catcher = {"person": {"id": 31}, "battingOrder": "900", "allPositions": [{"code": "2"}]}
    team = {"pitchers": [11], "players": {"ID31": catcher}}
    document = {
        "gamePk": 700,
        "gameData": {
            "game": {"type": "R"},
            "datetime": {"officialDate": "2024-05-01"},
            "status": {"abstractGameState": state},
            "teams": {"home": {"abbreviation": "BOS"}, "away": {"abbreviation": "NYY"}},
            "players": {"ID11": {"pitchHand": {"code": "L"}}},
        },
        "liveData": {
            "plays": {"allPlays": [play]},
            "boxscore": {"teams": {"home": team, "away": team}},
        },
    }
    return RawFile.holding("statsapi/700.json", json.dumps(document).encode())


def test_counts_are_as_before_the_pitch_and_a_foul_keeps_two_strikes(read):
    pitches, _ = read(
        feed([pitch("C", 0, 1), pitch("F", 0, 2), pitch("F", 0, 2), pitch("X", 0, 2)])
    )
    assert [pitch["strikes"] for pitch in pitches] == [0, 1, 2, 2]
    assert (pitches[-1]["event"], pitches[-1]["catcher"]) == ("field_out", 31)


def test_an_automatic_ball_changes_the_count_and_takes_a_number(read):
    automatic = pitch("VP", 1, 0) | {"type": "no_pitch", "isPitch": False}
    (thrown,), _ = read(feed([automatic, pitch("X", 1, 0)]))
    assert (thrown["pitch_number"], thrown["balls"]) == (2, 1)


def test_the_automatic_runner_and_his_steal_are_followed(read):
    steal = {
        "movement": {"end": "3B", "isOut": False},
        "details": {"playIndex": 2, "runner": {"id": 5}},
    }
    events = [action("runner_placed", 5, base=2), pitch("B", 1, 0), action("stolen_base_3b", 5)]
    pitches, _ = read(feed([*events, pitch("X", 1, 0)], [steal]))
    assert [(p["on_2b"], p["on_3b"]) for p in pitches] == [(True, False), (False, True)]


def test_a_pitcher_who_leaves_in_mid_at_bat_keeps_his_pitches(read):
    events = [pitch("B", 1, 0), action("pitching_substitution", 12), pitch("X", 1, 0)]
    pitches, _ = read(feed(events, pitcher=12))
    assert [(p["pitcher"], p["p_throws"]) for p in pitches] == [(11, "L"), (12, "R")]


def test_an_unfinished_game_gives_no_pitches(read):
    assert read(feed([pitch("B", 1, 0)], state="Live")) == ([], [])


def test_savant_takes_over_from_the_feed(read, savant):
    (only,), _ = read(savant({"pitch_type": "SI"}), feed([pitch("B", 1, 0)]))
    assert (only["source"], only["pitch_type"]) == ("savant", "SI")
