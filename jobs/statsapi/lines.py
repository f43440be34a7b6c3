"""Batting and pitching lines from a finished feed: its box score, and its plays for the rest."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from sportlake.jobs.retrosheet.tables import HANDS, SPLIT_COUNTS
from sportlake.jobs.statsapi.documents import Json

Line = dict[str, Any]

SHARED = {
    "ab": "atBats",
    "h": "hits",
    "doubles": "doubles",
    "triples": "triples",
    "hr": "homeRuns",
    "bb": "baseOnBalls",
    "ibb": "intentionalWalks",
    "hbp": "hitByPitch",
    "so": "strikeOuts",
    "sf": "sacFlies",
    "sh": "sacBunts",
    "interference": "catchersInterference",
    "r": "runs",
    "sb": "stolenBases",
    "cs": "caughtStealing",
}
BATTING = SHARED | {"pa": "plateAppearances", "rbi": "rbi", "gidp": "groundIntoDoublePlay"}
PITCHING = SHARED | {
    "pa": "battersFaced",
    "outs": "outs",
    "er": "earnedRuns",
    "inherited": "inheritedRunners",
    "inherited_scored": "inheritedRunnersScored",
    "wp": "wildPitches",
    "balks": "balks",
    "pitches": "numberOfPitches",
    "strikes": "strikes",
}
FROM_PLAYS = [
    *("gidp", "reached_on_error", "ground_balls", "fly_balls", "line_drives"),
    *(f"{name}_vs_{hand}" for hand in HANDS for name in SPLIT_COUNTS),
]

# The counts that each way of ending a plate appearance adds to, beside `pa`.
OUTS = "field_out force_out fielders_choice fielders_choice_out double_play triple_play"
OUTCOMES = {
    **dict.fromkeys([*OUTS.split(), "grounded_into_triple_play", "batter_interference"], "ab"),
    **dict.fromkeys(["strikeout", "strikeout_double_play", "strikeout_triple_play"], "ab so"),
    **dict.fromkeys(["sac_fly", "sac_fly_double_play"], "sf"),
    **dict.fromkeys(["sac_bunt", "sac_bunt_double_play", "catcher_interf"], ""),
    "grounded_into_double_play": "ab gidp",
    "field_error": "ab reached_on_error",
    "single": "ab h",
    "double": "ab h doubles",
    "triple": "ab h triples",
    "home_run": "ab h hr",
    "walk": "bb",
    "intent_walk": "bb ibb",
    "hit_by_pitch": "hbp",
}
TRAJECTORIES = {
    **dict.fromkeys(["ground_ball", "bunt_grounder"], "ground_balls"),
    **dict.fromkeys(["fly_ball", "popup", "bunt_popup"], "fly_balls"),
    **dict.fromkeys(["line_drive", "bunt_line_drive"], "line_drives"),
}


def _counts_from_plays(feed: Json) -> dict[tuple[str, bool, int], Counter[str]]:
    """By role, whether he is at home, and player."""
    counts: dict[tuple[str, bool, int], Counter[str]] = defaultdict(Counter)
    for play in feed["liveData"]["plays"]["allPlays"]:
        outcome = OUTCOMES.get(play["result"].get("eventType"))
        if outcome is None:
            continue
        hit: Json = next(
            (event["hitData"] for event in play["playEvents"] if "hitData" in event), {}
        )
        names = ["pa", *outcome.split(), TRAJECTORIES.get(hit.get("trajectory", ""), "")]
        matchup, home_bats = play["matchup"], not play["about"]["isTopInning"]
        for role, home, against in (
            ("batter", home_bats, "pitchHand"),
            ("pitcher", not home_bats, "batSide"),
        ):
            hand = matchup[against]["code"].lower()
            counts[role, home, matchup[role]["id"]].update(
                [*names, *(f"{name}_vs_{hand}" for name in names)]
            )
    return counts


def throwing_hands(feed: Json, ids: Mapping[int, str]) -> dict[str, str]:
    return {
        ids[player["id"]]: hand
        for player in feed["gameData"].get("players", {}).values()
        if (hand := player.get("pitchHand", {}).get("code")) in ("L", "R")
    }


def lines_of(feed: Json, ids: Mapping[int, str]) -> tuple[list[Line], list[Line]]:
    """The batting lines and the pitching lines."""
    from_plays, hands = _counts_from_plays(feed), throwing_hands(feed, ids)
    batting, pitching = [], []

    def line(role: str, home: bool, player: Json, fields: dict[str, str]) -> Line:
        number = player["person"]["id"]
        stats = player["stats"]["batting" if role == "batter" else "pitching"]
        return (
            {"home": home, "player_id": ids[number]}
            | {name: from_plays[role, home, number][name] for name in FROM_PLAYS}
            | {name: int(stats.get(field, 0)) for name, field in fields.items()}
        )

    for side, box in feed["liveData"]["boxscore"]["teams"].items():
        home, players = side == "home", box["players"]
        # A starter who is scratched stays on the list of pitchers, with no figures.
        used = [
            number
            for number in dict.fromkeys(box["pitchers"])
            if players[f"ID{number}"]["stats"]["pitching"]
        ]
        for appearance, number in enumerate(used, 1):
            role = {
                "appearance": appearance,
                "started": appearance == 1,
                "finished": appearance == len(used),
                "hand": hands.get(ids[number]),
            }
            pitching.append(line("pitcher", home, players[f"ID{number}"], PITCHING) | role)
        for player in players.values():
            # 300 is the third batter, 301 his first replacement.
            order, number = player.get("battingOrder"), player["person"]["id"]
            if order or number in used:
                first_position = player.get("allPositions", [player["position"]])[0]["code"]
                role = {
                    "started": order.endswith("00") if order else number == used[0],
                    "lineup_slot": int(order[0]) if order else None,
                    "position": int(first_position) if first_position.isdecimal() else None,
                }
                batting.append(line("batter", home, player, BATTING) | role)
    return batting, pitching
