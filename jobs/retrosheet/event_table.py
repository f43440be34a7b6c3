"""The declaration of `events`: cwevent's 164 columns in its order, then the game's dates."""

from __future__ import annotations

from collections.abc import Iterable

import pyarrow as pa

from sportlake.jobs.retrosheet.tables import GAME_DATE, GAME_ID, GAME_TYPE, KNOWN_ON
from sportlake.lake.table import FLAG, INT, SEASON, TEXT, Check, Column, Table

BASES = {1: "first", 2: "second", 3: "third"}
POSITIONS = {
    2: "catcher",
    3: "first baseman",
    4: "second baseman",
    5: "third baseman",
    6: "shortstop",
    7: "left fielder",
    8: "center fielder",
    9: "right fielder",
}


def _columns(kind: pa.DataType, **descriptions: str) -> list[Column]:
    return [Column(name, kind, f"{text}.", "after") for name, text in descriptions.items()]


def _texts(**descriptions: str) -> list[Column]:
    return _columns(TEXT, **descriptions)


def _numbers(**descriptions: str) -> list[Column]:
    return _columns(INT, **descriptions)


def _flags(**descriptions: str) -> list[Column]:
    return _columns(FLAG, **descriptions)


def _each(numbers: Iterable[int], *patterns: tuple[str, pa.DataType, str]) -> list[Column]:
    """Numbered columns. In a description, {n} is the number and {runner} the runner on it."""
    return [
        Column(
            name.format(n),
            kind,
            text.format(n=n, runner=f"the runner on {BASES.get(n)}", fielder=POSITIONS.get(n))
            + ".",
            "after",
        )
        for n in numbers
        for name, kind, text in patterns
    ]


ASSIST = ("ass{}_fld_cd", INT, "Position credited with assist {n}, or 0")
DESTINATIONS = "0 out or none, 1-3 a base, 4 scored, 5 unearned, 6 unearned for the team only"

STANDARD = [
    GAME_ID,
    *_texts(away_team_id="The visiting team"),
    *_numbers(
        inn_ct="Inning",
        bat_home_id="1 if the home team bats, else 0",
        outs_ct="Outs before the play",
        balls_ct="Balls in the count; 0 if it is unknown",
        strikes_ct="Strikes in the count; 0 if it is unknown",
    ),
    *_texts(pitch_seq_tx="The pitches of the plate appearance so far, in Retrosheet's codes"),
    *_numbers(
        away_score_ct="The visitors' runs before the play",
        home_score_ct="The home team's runs before the play",
    ),
    *_texts(
        bat_id="The batter",
        bat_hand_cd="The side he bats from: L, R or ?",
        resp_bat_id="The batter charged: for a strikeout, one who left with two strikes",
        resp_bat_hand_cd="The side the charged batter bats from",
        pit_id="The pitcher",
        pit_hand_cd="The hand he throws with: L, R or ?",
        resp_pit_id="The pitcher charged: for a walk, one who left behind in the count",
        resp_pit_hand_cd="The hand the charged pitcher throws with",
    ),
    *_each(POSITIONS, ("pos{}_fld_id", TEXT, "The {fielder}")),
    *_each(BASES, ("base{}_run_id", TEXT, "The id of {runner}")),
    *_texts(event_tx="The play as written"),
    *_flags(leadoff_fl="The batter leads off the half inning", ph_fl="The batter pinch hits"),
    *_numbers(
        bat_fld_cd="The batter's position: 1-9, 10 DH, 11 PH, 12 PR",
        bat_lineup_id="The batter's place in the order",
        event_cd="2 out, 3 strikeout, 4 steal, 5 indifference, 6 caught stealing, 8 pickoff, "
        "9 wild pitch, 10 passed ball, 11 balk, 12 other advance, 13 foul error, 14 walk, "
        "15 intentional walk, 16 hit by pitch, 17 interference, 18 error, 19 fielder's choice, "
        "20 single, 21 double, 22 triple, 23 home run",
    ),
    *_flags(bat_event_fl="The play ends the plate appearance", ab_fl="It counts as an at bat"),
    *_numbers(h_cd="Bases of the hit, or 0"),
    *_flags(sh_fl="Sacrifice bunt", sf_fl="Sacrifice fly"),
    *_numbers(event_outs_ct="Outs on the play"),
    *_flags(dp_fl="Double play", tp_fl="Triple play"),
    *_numbers(rbi_ct="Runs batted in"),
    *_flags(wp_fl="Wild pitch", pb_fl="Passed ball"),
    *_numbers(fld_cd="Position that fielded the ball, or 0"),
    *_texts(battedball_cd="G ground ball, L line drive, F fly ball, P pop-up"),
    *_flags(bunt_fl="Bunt", foul_fl="The ball was in foul ground"),
    *_texts(battedball_loc_tx="Where the ball went, as a zone of Retrosheet's diagram"),
    *_numbers(err_ct="Errors on the play"),
    *_each(
        (1, 2, 3),
        ("err{}_fld_cd", INT, "Position charged with error {n}, or 0"),
        ("err{}_cd", TEXT, "Type of error {n}: F fielding, T throwing, D dropped, N none"),
    ),
    *_numbers(bat_dest_id=f"Where the batter ends: {DESTINATIONS}"),
    *_each(BASES, ("run{}_dest_id", INT, "Where {runner} ends, coded as bat_dest_id")),
    *_texts(bat_play_tx="The fielders of the play on the batter"),
    *_each(BASES, ("run{}_play_tx", TEXT, "The fielders of the play on {runner}")),
    *_each(BASES, ("run{}_sb_fl", FLAG, "Whether {runner} steals")),
    *_each(BASES, ("run{}_cs_fl", FLAG, "Whether {runner} is caught stealing")),
    *_each(BASES, ("run{}_pk_fl", FLAG, "Whether {runner} is picked off")),
    *_each(BASES, ("run{}_resp_pit_id", TEXT, "The pitcher charged with {runner}")),
    *_flags(game_new_fl="First play of the game", game_end_fl="Last play of the game"),
    *_each(BASES, ("pr_run{}_fl", FLAG, "Whether {runner} has just come in to pinch run")),
    *_each(BASES, ("removed_for_pr_run{}_id", TEXT, "The player just replaced by {runner}")),
    *_texts(removed_for_ph_bat_id="The player replaced by the pinch hitter"),
    *_numbers(removed_for_ph_bat_fld_cd="That player's position, or 0"),
    *_each((1, 2, 3), ("po{}_fld_cd", INT, "Position credited with putout {n}, or 0")),
    *_each(range(1, 6), ASSIST),
    *_numbers(event_id="The play's number in the game, from 1"),
]

EXTENDED = [
    *_texts(
        home_team_id="The home team", bat_team_id="The team at bat", fld_team_id="The other team"
    ),
    *_numbers(bat_last_id="1 in the bottom of the inning, else 0"),
    *_flags(inn_new_fl="First play of the half inning", inn_end_fl="Last play of the half inning"),
    *_numbers(
        start_bat_score_ct="The batting team's runs before the play",
        start_fld_score_ct="The fielding team's runs before the play",
        inn_runs_ct="Runs in the half inning before the play",
        game_pa_ct="The batting team's earlier plate appearances in the game",
        inn_pa_ct="Its earlier plate appearances in the half inning",
    ),
    *_flags(
        pa_new_fl="First play of the plate appearance",
        pa_trunc_fl="The half inning ends before this plate appearance does",
    ),
    *_numbers(
        start_bases_cd="Bases occupied before the play: 1 first + 2 second + 4 third",
        end_bases_cd="Bases occupied after the play",
    ),
    *_flags(bat_start_fl="The batter started", resp_bat_start_fl="The charged batter started"),
    *_texts(bat_on_deck_id="The next batter", bat_in_hold_id="The batter after him"),
    *_flags(pit_start_fl="The pitcher started", resp_pit_start_fl="The charged pitcher started"),
    *_each(
        BASES,
        ("run{}_fld_cd", INT, "The position of {runner}"),
        ("run{}_lineup_cd", INT, "The place in the order of {runner}"),
        ("run{}_origin_event_id", INT, "The event_id on which {runner} reached base"),
    ),
    *_each(BASES, ("run{}_resp_cat_id", TEXT, "The catcher charged with {runner}")),
    *_numbers(
        pa_ball_ct="Balls thrown in pitch_seq_tx",
        pa_called_ball_ct="Called balls",
        pa_intent_ball_ct="Intentional balls",
        pa_pitchout_ball_ct="Pitchouts",
        pa_hitbatter_ball_ct="Pitches that hit the batter",
        pa_other_ball_ct="Automatic balls, which are not thrown",
        pa_strike_ct="Strikes thrown in pitch_seq_tx",
        pa_called_strike_ct="Called strikes",
        pa_swingmiss_strike_ct="Swings and misses",
        pa_foul_strike_ct="Fouls",
        pa_inplay_strike_ct="Balls put in play",
        pa_other_strike_ct="Automatic strikes, and strikes of unknown type",
        event_runs_ct="Runs on the play",
    ),
    *_texts(fld_id="The player who fielded the ball"),
    *_each((2, 3, 4), ("base{}_force_fl", FLAG, "Force play at base {n}")),
    *_flags(bat_safe_err_fl="The batter is safe on an error"),
    *_numbers(bat_fate_id="Where the batter ends the half inning, coded as bat_dest_id"),
    *_each(BASES, ("run{}_fate_id", INT, "Where {runner} ends the half inning")),
    *_numbers(fate_runs_ct="Runs in the half inning after the play"),
    *_each(range(6, 11), ASSIST),
    *_flags(
        unknown_out_exc_fl="The fielders of an out are unknown",
        uncertain_play_exc_fl="The account marks the play as uncertain",
    ),
    *_texts(count_tx="The count as written, with ? where unknown"),
    *_each(BASES, ("run{}_auto_fl", FLAG, "Whether {runner} is an automatic runner")),
]

EVENTS = Table(
    "events",
    "One row a play, with the columns and values of Chadwick's `cwevent -f 0-96 -x 0-66`.",
    key=["game_id", "event_id"],
    columns=[*STANDARD, *EXTENDED, SEASON, GAME_DATE, KNOWN_ON, GAME_TYPE],
    group_rows=2**18,
    checks=[Check("a half inning has three outs at most", "outs_ct + event_outs_ct <= 3")],
)
