"""The pitches in a Stats API game feed."""

from __future__ import annotations

from collections.abc import Iterator

import pyarrow as pa

from sportlake.jobs.pitches.flight import RELEASE, RUBBER, as_savant
from sportlake.jobs.pitches.table import AS_READ
from sportlake.jobs.statsapi import documents
from sportlake.jobs.statsapi.documents import Json
from sportlake.lake.files import RawFile

CALLS = {
    "B": "ball",
    "*B": "blocked_ball",
    "C": "called_strike",
    **dict.fromkeys("DEJXYZ", "hit_into_play"),
    "F": "foul",
    "H": "hit_by_pitch",
    "I": "intent_ball",
    "L": "foul_bunt",
    "M": "missed_bunt",
    "O": "bunt_foul_tip",
    "P": "pitchout",
    "Q": "swinging_pitchout",
    "R": "foul_pitchout",
    "S": "swinging_strike",
    "T": "foul_tip",
    "V": "automatic_ball",
    "W": "swinging_strike_blocked",
}
RUNNING_PLAYS = ("caught_stealing", "pickoff", "stolen_base", "wild_pitch", "passed_ball", "other")
CATCHER, PINCH_HITTER = "2", "11"


def read(file: RawFile) -> pa.Table:
    """No rows for a schedule, or for a game that has not ended."""
    feed = documents.load(file)
    with documents.expecting_fields(file):
        ended = documents.is_feed(feed) and documents.known_on(feed)
        played = ended and feed["liveData"]["plays"]["allPlays"]
        return _pitches_of(feed) if played else AS_READ.empty_table()


def _pitches_of(feed: Json) -> pa.Table:
    about = feed["gameData"]
    heading = {
        "game_pk": feed["gamePk"],
        "game_date": documents.game_date(feed),
        "game_type": about["game"]["type"],
        "home_team": about["teams"]["home"]["abbreviation"],
        "away_team": about["teams"]["away"]["abbreviation"],
    }
    replay = _Replay(feed)
    plays = feed["liveData"]["plays"]["allPlays"]
    rows = [heading | pitch for play in plays for pitch in replay.at_bat(play)]
    return pa.Table.from_pylist(rows, AS_READ)


class _Replay:
    """A feed gives the count, bases and score after each event; `pitches` wants them before."""

    def __init__(self, feed: Json) -> None:
        self.players = feed["gameData"]["players"]
        teams = feed["liveData"]["boxscore"]["teams"]
        self.catchers = {side: _starting_catcher(team) for side, team in teams.items()}
        self.pitchers = {side: team["pitchers"][0] for side, team in teams.items()}
        self.score = {"home": 0, "away": 0}
        self.half: tuple[int, bool] | None = None
        self.outs = 0
        self.runners: dict[int, str | None] = {}

    def at_bat(self, play: Json) -> Iterator[Json]:
        inning, top = half = play["about"]["inning"], play["about"]["isTopInning"]
        batting, fielding = ("away", "home") if top else ("home", "away")
        if half != self.half:
            self.half, self.outs, self.runners = half, 0, {}
        events, matchup = play["playEvents"], play["matchup"]
        calls = [event for event in events if event["isPitch"] or event["type"] == "no_pitch"]
        count, number = (0, 0), 0
        for place, event in enumerate(events):
            if event["isPitch"]:
                number += 1
                yield {
                    "at_bat_number": play["about"]["atBatIndex"] + 1,
                    "pitch_number": number,
                    "inning": inning,
                    "home_batting": not top,
                    "catcher": self.catchers[fielding],
                    "balls": count[0],
                    "strikes": count[1],
                    "outs": self.outs,
                    "home_score": self.score["home"],
                    "away_score": self.score["away"],
                    "event": _result(play) if event is calls[-1] else None,
                    **{f"on_{base}b": f"{base}B" in self.runners.values() for base in "123"},
                    **self._facing(self.pitchers[fielding], matchup, events[place:]),
                    **_pitch(event),
                }
            if event["type"] == "action":
                self._substitute(event, fielding)
            elif event in calls:
                before, count = count, (event["count"]["balls"], event["count"]["strikes"])
                # Savant gives an automatic ball or strike a pitch number.
                number += not event["isPitch"] and count != before
            for runner in play["runners"]:
                if runner["details"].get("playIndex") == event["index"]:
                    self._advance(runner, batting)
        self.pitchers[fielding] = matchup["pitcher"]["id"]
        self.outs = play["count"]["outs"]
        self.score = {side: play["result"][f"{side}Score"] for side in self.score}
        self.runners = {
            matchup[key]["id"]: f"{base}B"
            for base, key in enumerate(("postOnFirst", "postOnSecond", "postOnThird"), 1)
            if key in matchup
        }

    def _facing(self, on_mound: int, matchup: Json, to_come: list[Json]) -> Json:
        """The matchup names those who finished the at-bat, who may have come in during it."""
        pitcher, batter = matchup["pitcher"]["id"], matchup["batter"]["id"]
        throws, stand = matchup["pitchHand"]["code"], matchup["batSide"]["code"]
        for event in reversed(to_come):
            if event["details"].get("eventType") == "pitching_substitution":
                pitcher, throws = on_mound, self.players[f"ID{on_mound}"]["pitchHand"]["code"]
            elif event.get("position", {}).get("code") == PINCH_HITTER:
                batter = event["replacedPlayer"]["id"]
                stand = self.players[f"ID{batter}"]["batSide"]["code"]
        if stand == "S":
            stand = "L" if throws == "R" else "R"
        return {"pitcher": pitcher, "p_throws": throws, "batter": batter, "stand": stand}

    def _substitute(self, event: Json, fielding: str) -> None:
        kind, player = event["details"].get("eventType"), event.get("player", {}).get("id")
        if kind == "pitching_substitution":
            self.pitchers[fielding] = player
        elif kind == "runner_placed":
            self.runners[player] = f"{event.get('base', 2)}B"
        elif event.get("position", {}).get("code") == CATCHER:
            self.catchers[fielding] = player
        elif (replaced := event.get("replacedPlayer", {}).get("id")) in self.runners:
            self.runners[player] = self.runners.pop(replaced)

    def _advance(self, runner: Json, batting: str) -> None:
        movement = runner["movement"]
        self.runners[runner["details"]["runner"]["id"]] = movement["end"]
        self.outs += bool(movement["isOut"])
        self.score[batting] += movement["end"] == "score"


def _starting_catcher(team: Json) -> int | None:
    for player in team["players"].values():
        first_position: Json = next(iter(player.get("allPositions", [])), {})
        if player.get("battingOrder", "").endswith("00") and first_position.get("code") == CATCHER:
            return int(player["person"]["id"])
    return None


def _result(play: Json) -> str | None:
    event = play["result"].get("eventType")
    return "truncated_pa" if event and event.startswith(RUNNING_PLAYS) else event


def _pitch(event: Json) -> Json:
    tracked, hit = event.get("pitchData", {}), event.get("hitData", {})
    flight = {name.lower(): value for name, value in tracked.get("coordinates", {}).items()}
    extension = tracked.get("extension")
    return {
        "plate_x": flight.get("px"),
        "plate_z": flight.get("pz"),
        # The flight gives the front of the plate in any season, wherever pX and pZ are measured.
        **as_savant(flight, RUBBER - extension if extension else RELEASE),
        "pitch_type": event["details"].get("type", {}).get("code"),
        "description": CALLS.get(event["details"].get("code")),
        "release_speed": tracked.get("startSpeed"),
        "release_spin_rate": tracked.get("breaks", {}).get("spinRate"),
        "release_extension": extension and round(extension, 1),
        "sz_top": round(tracked.get("strikeZoneTop", 0), 2) or None,
        "sz_bot": round(tracked.get("strikeZoneBottom", 0), 2) or None,
        "launch_speed": hit.get("launchSpeed"),
        "launch_angle": hit.get("launchAngle"),
    }
