from datetime import date, timedelta
from itertools import pairwise

import pytest

from sportlake.jobs.retrosheet.event_table import EXTENDED, STANDARD

ROSTERS = {
    "retrosheet/AAA2021.ROS": "a1,One,A,B,R,AAA,P\na2,Two,A,L,R,AAA,C\n",
    "retrosheet/HHH2021.ROS": "h1,One,H,R,R,HHH,P\nhx,Extra,H,L,L,HHH,P\n",
}
RELIEVER = 'sub,hx,"Player hx",1,1,1'


def column(game, name):
    return [event[name] for event in game.events]


@pytest.fixture
def play(retro):
    def replay(*script, **options):
        game = retro.read(ROSTERS | {"retrosheet/2021HHH.EVA": retro.account(*script, **options)})
        assert game.issues == []
        return game

    return replay


def test_events_have_cwevents_standard_and_extended_fields():
    assert (len(STANDARD), len(EXTENDED)) == (97, 67)


def test_each_event_shows_the_state_before_it(play):
    game = play("12,CFBX,S8/L8", "SB2", "D7.2-H", "K*3", "HR")
    assert column(game, "outs_ct") == [0, 0, 0, 0, 1, 2, 0]
    assert column(game, "start_bases_cd") == [0, 1, 2, 2, 2, 2, 0]
    assert column(game, "away_score_ct") == [0, 0, 0, 1, 1, 1, 1]
    assert column(game, "pa_new_fl")[:3] == [True, True, False]
    first = game.events[0]
    assert (first["balls_ct"], first["pa_strike_ct"], first["battedball_loc_tx"]) == (1, 3, "8")
    assert (first["bat_fate_id"], first["fate_runs_ct"], first["fld_id"]) == (4, 1, "h8")
    assert (first["base1_run_id"], game.events[2]["run2_origin_event_id"]) == (None, 1)


def test_no_play_records_lose_nothing(play):
    game = play("NP", RELIEVER, "S8", "11,BC,NP", "K", "NP")
    assert column(game, "event_tx") == ["S8", "K"]
    assert column(game, "game_end_fl") == [False, True]


def test_an_automatic_runner_is_left_on_base_or_scores_unearned(play):
    stranded = play("radj,a9,2", "K*3")
    assert stranded.games[0]["away_left_on_base"] == 1
    scored = play("radj,a9,2", "D7.2-H", "S8.2-H", "K*3")
    assert column(scored, "run2_auto_fl")[:2] == [True, False]
    assert (scored.pitching["h1"]["r"], scored.pitching["h1"]["er"]) == (2, 1)
    assert scored.batting["a9"]["r"] == 1


def test_a_runner_who_follows_a_retired_automatic_runner_scores_as_himself(play):
    game = play("radj,a9,2", "FC6.2X3(65)", "D7.1-H", "K*2")
    assert (game.batting["a9"]["r"], game.batting["a1"]["r"]) == (0, 1)


def test_a_force_out_leaves_the_departed_pitcher_responsible(play):
    game = play("S8", "NP", RELIEVER, "64(1)/FO", "HR.1-H")
    assert game.events[2]["run1_resp_pit_id"] == "h1"
    assert (game.pitching["h1"]["r"], game.pitching["hx"]["r"]) == (1, 1)
    assert (game.pitching["hx"]["inherited"], game.pitching["hx"]["inherited_scored"]) == (1, 1)


def test_a_runner_doubled_off_on_a_line_drive_is_not_replaced(play):
    game = play("S8", "NP", RELIEVER, "S8.1-2", "6(B)4(2)/LDP", "K")
    assert game.events[-1]["run1_resp_pit_id"] == "hx"


def test_presadj_overrides_responsibility(play):
    game = play("D7", "NP", RELIEVER, "presadj,hx,2", "S8.2-H")
    assert (game.pitching["h1"]["r"], game.pitching["hx"]["r"]) == (0, 1)


@pytest.mark.parametrize(("count", "charged"), [("20,BB", "h1"), ("11,BC", "hx")])
def test_a_walk_goes_to_the_pitcher_who_fell_behind(play, count, charged):
    game = play("00,X,8", f"{count},NP", RELIEVER, f"31,{count[3:]}.BBB,W")
    assert game.events[1]["resp_pit_id"] == charged
    assert game.pitching[charged]["bb"] == 1
    assert (game.pitching["h1"]["pitches"], game.pitching["hx"]["pitches"]) == (3, 3)


def test_a_strikeout_goes_to_the_batter_who_left_with_two_strikes(play):
    game = play("02,CC,NP", 'sub,ax,"Player ax",0,1,11', "02,CC.S,K")
    event = game.events[0]
    assert (event["bat_id"], event["resp_bat_id"], event["ph_fl"]) == ("ax", "a1", True)
    assert (game.batting["a1"]["so"], game.batting["ax"]["pa"]) == (1, 0)


def test_a_pinch_runner_scores_the_run(play):
    game = play("S8", "NP", 'sub,ax,"Player ax",0,1,12', "SB2", "S8.2-H")
    assert column(game, "removed_for_pr_run1_id") == [None, "a1", None]
    assert (game.batting["ax"]["r"], game.batting["ax"]["sb"], game.batting["a1"]["r"]) == (1, 1, 0)


def test_hands_come_from_rosters_and_adjustments(play):
    assert column(play("K*3"), "bat_hand_cd") == ["L", "L", "?"]
    assert column(play("badj,a1,R", "K*2"), "bat_hand_cd") == ["R", "L"]
    game = play("padj,h1,L", "S8", "K")
    assert (column(game, "pit_hand_cd"), column(game, "bat_hand_cd")) == (["L", "R"], ["R", "L"])
    assert (game.batting["a1"]["h_vs_l"], game.pitching["h1"]["so_vs_l"]) == (1, 1)


def test_a_batter_out_of_turn_keeps_his_own_place_in_the_order(play):
    game = play("ladj,0,3", "play,1,0,a3,??,,S8")
    assert (game.events[0]["bat_lineup_id"], game.events[0]["bat_on_deck_id"]) == (3, "a4")


def test_the_home_team_may_bat_first(play):
    game = play("HR", "K*4", info=["htbf,true"])
    assert (game.events[0]["bat_home_id"], game.events[0]["bat_last_id"]) == (1, 0)
    assert (game.games[0]["home_score"], game.games[0]["home_bats_first"]) == (1, True)


def test_a_pitcher_who_is_his_own_designated_hitter_has_one_line_of_each_kind(retro):
    game = retro.read(retro.account("HR", "K*6", dh=True).replace("start,a0", "start,a1"))
    line = game.batting["a1"]
    assert (line["hr"], line["lineup_slot"], line["position"]) == (1, 1, 10)
    assert (len(game.batting_lines), game.pitching["a1"]["outs"]) == (19, 3)


def test_a_starter_who_threw_a_pitch_keeps_the_start_and_a_scratched_one_loses_it(play):
    hurt = play("10,B,NP", RELIEVER, "10,B.X,8")
    assert (hurt.pitching["h1"]["started"], hurt.pitching["hx"]["started"]) == (True, False)
    scratched = play("00,,NP", RELIEVER, "00,.X,8")
    assert "h1" not in scratched.pitching
    assert scratched.pitching["hx"]["started"]
    assert scratched.games[0]["home_starter_id"] == "h1"


def test_a_player_may_appear_for_both_teams(play):
    game = play("K*3", "NP", 'sub,a2,"Player a2",1,1,11', "S8")
    lines = {row["team"]: row["h"] for row in game.batting_lines if row["player_id"] == "a2"}
    assert lines == {"AAA": 0, "HHH": 1}


def test_automatic_balls_and_strikes_are_not_pitches(play):
    game = play("12,VAC1BS,K")
    assert (game.events[0]["pa_other_ball_ct"], game.events[0]["pa_other_strike_ct"]) == (1, 1)
    assert (game.pitching["h1"]["pitches"], game.pitching["h1"]["strikes"]) == (3, 2)
    assert play("K").pitching["h1"]["pitches"] is None


def test_empty_and_impossible_counts_are_kept_as_written(play):
    game = play(",,K", "42,,K", "3?,,K")
    assert column(game, "count_tx") == [None, "42", "3?"]
    assert column(game, "balls_ct") == [0, 4, 0]


@pytest.mark.parametrize(
    ("script", "rbi"),
    [
        (["T9", "E6.3-H"], 1),
        (["K*2", "T9", "E6.3-H"], 0),
        (["T9", "W", "64(1)3/GDP.3-H"], 0),
        (["T9", "W+WP.3-H"], 0),
        (["T9", "D7", "W", "W.3-H;2-3;1-2"], 1),
        (["D7", "W", "S8.2-H(E8);1-H"], 0),
        (["T9", "K23.3-H(RBI)"], 1),
    ],
)
def test_runs_are_batted_in_by_the_rules(play, script, rbi):
    assert play(*script).events[-1]["rbi_ct"] == rbi


def test_advances_that_cwevent_loses_count_in_lines_and_never_cost_a_run(play):
    lost_out = play("S8", "OA/G6.1X2(26)", "K*2", "K")
    assert column(lost_out, "event_outs_ct") == [0, 0, 1, 1, 1]
    assert lost_out.pitching["h1"]["outs"] == 3
    assert column(play("D7", "OA/G6.2-H(E2/TH)(UR)"), "event_runs_ct") == [0, 1]


def test_outs_runners_and_runs_are_conserved_in_random_games(retro):
    days = [date(2021, 4, 1) + timedelta(seed) for seed in range(100)]
    games = [retro.random_game(seed, f"HHH{day:%Y%m%d}0") for seed, day in enumerate(days)]
    found = retro.read("".join(game.text for game in games))
    assert found.issues == []
    assert [[row["away_score"], row["home_score"]] for row in found.games] == [
        g.runs for g in games
    ]
    for event, after in pairwise(found.events):
        came = event["start_bases_cd"].bit_count() + event["bat_event_fl"]
        left = event["end_bases_cd"].bit_count() + event["event_outs_ct"] + event["event_runs_ct"]
        assert came == left
        if not event["inn_end_fl"]:
            assert after["start_bases_cd"] == event["end_bases_cd"]
            assert after["outs_ct"] == event["outs_ct"] + event["event_outs_ct"]
    for lines in (found.batting_lines, found.pitching_lines):
        assert sum(line["r"] for line in lines) == sum(sum(game.runs) for game in games)
        assert sum(line["pa"] for line in lines) == sum(game.tally["pa"] for game in games)
    assert sum(line["outs"] for line in found.pitching_lines) == 24 * len(games)
