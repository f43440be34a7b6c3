"""The declarations of `games`, `batting_lines` and `pitching_lines`."""

from __future__ import annotations

import pyarrow as pa

from sportlake.lake.table import (
    DATE,
    FLAG,
    INT,
    LONG,
    SEASON,
    TEXT,
    Check,
    Column,
    Known,
    Table,
    not_null,
)

SIDES = ("away", "home")
UNFINISHED = ("scheduled", "suspended")


def each_side(name: str, kind: pa.DataType, description: str, known: Known) -> list[Column]:
    return [Column(f"{side}_{name}", kind, description.format(side=side), known) for side in SIDES]


GAME_ID = Column(
    "game_id", TEXT, "Retrosheet's id: home team, date and game number (BOS201904090).", "morning"
)
GAME_DATE = Column("game_date", DATE, "The local date on which the game starts.", "morning")
KNOWN_ON = Column(
    "known_on",
    DATE,
    "The date on which the game ended: later than game_date if it was suspended, null if unplayed. "
    "Its result may be used from the next morning.",
    "after",
)
GAME_TYPE = Column(
    "game_type",
    TEXT,
    "regular (with tiebreakers), wildcard, divisionseries, lcs, worldseries, championship, "
    "allstar or exhibition.",
    "morning",
)

GAMES = Table(
    "games",
    "One row a game, played or scheduled.",
    key=["game_id"],
    columns=[
        GAME_ID,
        SEASON,
        GAME_DATE,
        Column("game_number", INT, "0 for a single game, 1 or 2 in a double header.", "morning"),
        GAME_TYPE,
        *each_side("team", TEXT, "The {side} team's Retrosheet id.", "morning"),
        *each_side("league", TEXT, "The {side} team's league: AL, NL, FL, ...", "morning"),
        Column("park_id", TEXT, "Retrosheet's id of the park.", "morning"),
        Column("start_time", TEXT, "Local starting time, as 19:05.", "first_pitch"),
        Column("day_night", TEXT, "day or night.", "morning"),
        Column("scheduled_innings", INT, "9, or 7 in some double headers.", "morning"),
        Column("designated_hitter", FLAG, "Whether the designated hitter is in use.", "morning"),
        Column("home_bats_first", FLAG, "Whether the home team bats first.", "morning"),
        *each_side("starter_id", TEXT, "The {side} team's listed starting pitcher.", "morning"),
        *each_side("starter_name", TEXT, "The name of the {side} starter.", "morning"),
        *each_side("starter_hand", TEXT, "The {side} starter's throwing hand: L or R.", "morning"),
        *each_side(
            "lineup", TEXT, "The {side} batting order, as ids between commas.", "first_pitch"
        ),
        Column("plate_umpire_id", TEXT, "The umpire behind the plate.", "first_pitch"),
        Column("temperature_f", INT, "Degrees Fahrenheit at game time.", "first_pitch"),
        Column("wind_mph", INT, "Wind speed at game time.", "first_pitch"),
        Column(
            "wind_direction",
            TEXT,
            "tolf, tocf, torf, fromlf, fromcf, fromrf, ltor or rtol.",
            "first_pitch",
        ),
        Column("sky", TEXT, "sunny, cloudy, overcast, night or dome.", "first_pitch"),
        Column("precipitation", TEXT, "none, drizzle, showers, rain or snow.", "first_pitch"),
        Column("field_condition", TEXT, "dry, damp, wet or soaked.", "first_pitch"),
        Column(
            "status",
            TEXT,
            "final (ties too), forfeit or no_decision; or, unfinished as far as the files tell, "
            "scheduled or suspended. A postponed game has a row only on its new date.",
            "after",
        ),
        KNOWN_ON,
        *each_side("score", INT, "Runs of the {side} team; null until the game ends.", "after"),
        Column("winner", TEXT, "The winning team, by score or forfeit; null for a tie.", "after"),
        *each_side(
            "line_score", TEXT, "The {side} runs in each inning batted, between commas.", "after"
        ),
        Column("innings", INT, "Innings begun.", "after"),
        Column("outs", INT, "Outs made by both teams: 51 or 54 in most games.", "after"),
        *each_side("hits", INT, "Hits by the {side} team.", "after"),
        *each_side("errors", INT, "Errors by the {side} team.", "after"),
        *each_side("left_on_base", INT, "Runners left on base by the {side} team.", "after"),
        Column("winning_pitcher_id", TEXT, "The winning pitcher.", "after"),
        Column("losing_pitcher_id", TEXT, "The losing pitcher.", "after"),
        Column("save_pitcher_id", TEXT, "The pitcher credited with a save.", "after"),
        Column("attendance", INT, "Paid attendance; null when unknown or none.", "after"),
        Column("minutes", INT, "Length of the game.", "after"),
        Column("game_pk", LONG, "MLB's id, if a Stats API file lists the game.", "morning"),
        Column(
            "source",
            TEXT,
            "The best file for the game: events, deduced, gamelog, statsapi, slate or schedule.",
            "after",
        ),
    ],
    checks=[
        not_null("game_date"),
        Check("a team does not play itself", "home_team <> away_team"),
        Check("a game ends on or after its date", "known_on >= game_date"),
        Check("only finished games have ended", f"(status in {UNFINISHED}) = (known_on is null)"),
        Check(
            "final games have scores", "status <> 'final' or home_score + away_score is not null"
        ),
        Check("scores are not negative", "least(home_score, away_score) >= 0"),
    ],
)

# The outcomes of plate appearances, which batters and pitchers share.
PLATE_COUNTS = {
    "pa": "Plate appearances",
    "ab": "At bats",
    "h": "Hits",
    "doubles": "Doubles",
    "triples": "Triples",
    "hr": "Home runs",
    "bb": "Walks, intentional ones included",
    "ibb": "Intentional walks",
    "hbp": "Batters hit by a pitch",
    "so": "Strikeouts",
    "sf": "Sacrifice flies",
    "sh": "Sacrifice bunts",
    "gidp": "Double plays grounded into",
    "interference": "Bases awarded for interference",
    "reached_on_error": "Batters safe on an error",
    "ground_balls": "Ground balls in play, where recorded",
    "fly_balls": "Fly balls and pop-ups in play, where recorded",
    "line_drives": "Line drives in play, where recorded",
}
SPLIT_COUNTS = ("pa", "ab", "h", "doubles", "triples", "hr", "bb", "ibb", "hbp", "so", "sf")
HANDS = {"l": "left", "r": "right"}


def counts(**descriptions: str) -> list[Column]:
    return [Column(name, INT, f"{text}.", "after") for name, text in descriptions.items()]


def line_columns(opponents: str) -> list[Column]:
    splits = {
        f"{name}_vs_{hand}": f"{PLATE_COUNTS[name]}, against {word}-handed {opponents}"
        for hand, word in HANDS.items()
        for name in SPLIT_COUNTS
    }
    return [
        GAME_ID,
        Column("team", TEXT, "The player's team.", "morning"),
        Column("player_id", TEXT, "Retrosheet's id, or a provisional one until then.", "after"),
        SEASON,
        GAME_DATE,
        KNOWN_ON,
        GAME_TYPE,
        Column("park_id", TEXT, "Retrosheet's id of the park.", "morning"),
        Column("opponent", TEXT, "The other team.", "morning"),
        Column("home", FLAG, "Whether the player's team is the home team.", "morning"),
        *counts(**PLATE_COUNTS, **splits),
    ]


LINE_KEY = ["game_id", "team", "player_id"]
LINE_CHECKS = [
    not_null("known_on"),
    Check("totals hold their parts", "hr <= h and greatest(h, ab) <= pa"),
]

BATTING_LINES = Table(
    "batting_lines",
    "One row for each player who appeared in a finished game, whether or not he batted. "
    "All-Star and exhibition games have no lines.",
    key=LINE_KEY,
    columns=[
        *line_columns("pitchers"),
        Column("started", FLAG, "Whether he was in the starting lineup.", "first_pitch"),
        Column("lineup_slot", INT, "Place in the order, 1-9; null if he had none.", "after"),
        Column("position", INT, "First position: 1-9, 10 DH, 11 PH, 12 PR.", "after"),
        *counts(
            r="Runs scored", rbi="Runs batted in", sb="Stolen bases", cs="Times caught stealing"
        ),
    ],
    checks=LINE_CHECKS,
)

PITCHING_LINES = Table(
    "pitching_lines",
    "One row for each pitcher in a finished game; pa is batters faced. "
    "All-Star and exhibition games have no lines.",
    key=LINE_KEY,
    columns=[
        *line_columns("batters"),
        Column("started", FLAG, "Whether he is credited with the start.", "first_pitch"),
        Column("finished", FLAG, "Whether he was his team's last pitcher.", "after"),
        Column("hand", TEXT, "His throwing hand: L or R.", "morning"),
        Column("decision", TEXT, "W, L or S.", "after"),
        *counts(
            appearance="1 for his team's first pitcher, 2 for the next, and so on",
            outs="Outs recorded",
            r="Runs charged to him",
            er="Earned runs",
            inherited="Runners on base when he came in",
            inherited_scored="Other pitchers' runners who scored while he pitched",
            wp="Wild pitches",
            balks="Balks",
            sb="Bases stolen while he pitched",
            cs="Runners caught stealing while he pitched",
            pitches="Pitches thrown; null unless all were recorded",
            strikes="Strikes thrown, balls in play included; null as pitches is",
        ),
    ],
    checks=LINE_CHECKS,
)
