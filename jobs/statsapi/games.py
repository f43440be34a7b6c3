"""Rows of `games` from feeds and schedule entries."""

from __future__ import annotations

import re
from datetime import date, datetime
from zoneinfo import ZoneInfo

from sportlake.jobs.reference.players import PlayerIds
from sportlake.jobs.reference.teams import Teams
from sportlake.jobs.retrosheet.tables import SIDES
from sportlake.jobs.retrosheet.values import Game, game_id_of
from sportlake.jobs.statsapi.documents import Json, game_date, known_on, status_of
from sportlake.lake.source import Task

# Spring training, exhibitions and the All-Star game are not read.
GAME_TYPES = {
    "R": "regular",
    "F": "wildcard",
    "D": "divisionseries",
    "L": "lcs",
    "W": "worldseries",
}
LEAGUES = {103: "AL", 104: "NL"}
DESIGNATED_HITTER = "10"
WIND = re.compile(r"(\d+) mph(?:, (.*))?")
WIND_DIRECTIONS = {
    **{f"out to {field}": f"to{field}" for field in ("lf", "cf", "rf")},
    **{f"in from {field}": f"from{field}" for field in ("lf", "cf", "rf")},
    "l to r": "ltor",
    "r to l": "rtol",
}
SKIES = {
    "sunny": "sunny",
    "clear": "sunny",
    "partly cloudy": "cloudy",
    "cloudy": "cloudy",
    "overcast": "overcast",
    "dome": "dome",
    "roof closed": "dome",
}
WET = ("drizzle", "rain", "snow")
DECISIONS = {
    "winner": "winning_pitcher_id",
    "loser": "losing_pitcher_id",
    "save": "save_pitcher_id",
}


class UnknownTeam(LookupError):
    pass


class Games:
    """Translates MLB's ids for teams, players and parks into Retrosheet's."""

    def __init__(self, task: Task) -> None:
        self.teams = Teams(task.inputs["team_aliases"])
        self.ids = PlayerIds(task.inputs["players"])
        self.parks = {park["mlbam_id"]: park for park in task.inputs["parks"].to_pylist()}

    def _listing(self, about: Json, day: date, teams: Json, starters: Json, venue: Json) -> Game:
        """What feeds and schedules both say of a game."""
        game: Game = {
            "game_date": day,
            "game_number": 0 if about.get("doubleHeader", "N") == "N" else int(about["gameNumber"]),
            "game_type": GAME_TYPES[about.get("gameType") or about["type"]],
            "park_id": self.parks.get(venue.get("id", 0), {}).get("park_id"),
            "source": "statsapi",
        }
        for side in SIDES:
            team = teams[side]
            game[f"{side}_team"] = self.teams.resolve(str(team["id"]), day.year)
            if game[f"{side}_team"] is None:
                raise UnknownTeam(team.get("name", team["id"]))
            game[f"{side}_league"] = LEAGUES.get(team.get("league", {}).get("id"))
            if starter := starters.get(side):
                game[f"{side}_starter_id"] = self.ids[starter["id"]]
                game[f"{side}_starter_name"] = starter.get("fullName")
        return game | {"game_id": game_id_of(game["home_team"], day, game["game_number"])}

    def _local_time(self, instant: str | None, venue: Json) -> str | None:
        zone = self.parks.get(venue.get("id", 0), {}).get("time_zone")
        if not instant or not zone:
            return None
        return datetime.fromisoformat(instant).astimezone(ZoneInfo(zone)).strftime("%H:%M")

    def from_schedule(self, entry: Json, listed_on: date) -> Game:
        """A postponed game is dated as listed; the official date is already that of its makeup."""
        status, venue = status_of(entry), entry.get("venue", {})
        official = entry.get("resumedFromDate") or entry.get("officialDate")
        day = date.fromisoformat(official) if official and status != "postponed" else listed_on
        teams = {side: entry["teams"][side]["team"] for side in SIDES}
        starters = {side: entry["teams"][side].get("probablePitcher") for side in SIDES}
        timed = not entry["status"].get("startTimeTBD") and day == listed_on
        return self._listing(entry, day, teams, starters, venue) | {
            "game_pk": int(entry["gamePk"]),
            "day_night": entry.get("dayNight"),
            "scheduled_innings": entry.get("scheduledInnings"),
            "start_time": self._local_time(entry.get("gameDate") if timed else None, venue),
            # Results come only from feeds, which also bring the lines.
            "status": status if status in ("postponed", "suspended") else "scheduled",
        }

    def from_feed(self, feed: Json) -> Game:
        about, live = feed["gameData"], feed["liveData"]
        status, venue, times = status_of(about), about.get("venue", {}), about["datetime"]
        day = (
            date.fromisoformat(times["originalDate"]) if status == "postponed" else game_date(feed)
        )
        starters = dict(about.get("probablePitchers", {}))
        if ended := known_on(feed):
            for side, box in live["boxscore"]["teams"].items():
                if box["pitchers"]:
                    starters.setdefault(side, box["players"][f"ID{box['pitchers'][0]}"]["person"])
        start = times.get("resumedFromDateTime") or times.get("dateTime")
        game = self._listing(about["game"], day, about["teams"], starters, venue) | {
            "game_pk": int(feed["gamePk"]),
            "day_night": times.get("dayNight"),
            "scheduled_innings": live.get("linescore", {}).get("scheduledInnings"),
            "start_time": self._local_time(start, venue),
            "status": status,
            "known_on": ended,
        }
        return game | _weather(about.get("weather", {})) | (self._result(feed) if ended else {})

    def _result(self, feed: Json) -> Game:
        info, live = feed["gameData"].get("gameInfo", {}), feed["liveData"]
        score, box = live["linescore"], live["boxscore"]
        game: Game = {
            "attendance": info.get("attendance") or None,
            "minutes": info.get("gameDurationMinutes"),
            "innings": len(score["innings"]),
            "outs": 0,
            "designated_hitter": False,
        }
        for role, pitcher in live.get("decisions", {}).items():
            if role in DECISIONS:
                game[DECISIONS[role]] = self.ids[pitcher["id"]]
        for umpire in box.get("officials", []):
            if umpire["officialType"] == "Home Plate":
                game["plate_umpire_id"] = self.ids[umpire["official"]["id"]]
        for side in SIDES:
            totals, players = score["teams"][side], box["teams"][side]["players"].values()
            starting = [player for player in players if player.get("battingOrder", "")[1:] == "00"]
            starting.sort(key=lambda player: player["battingOrder"])
            innings = [
                inning[side] for inning in score["innings"] if "runs" in inning.get(side, {})
            ]
            game["outs"] += sum(player["stats"]["pitching"].get("outs", 0) for player in players)
            game["designated_hitter"] |= any(
                place["code"] == DESIGNATED_HITTER
                for player in starting
                for place in player.get("allPositions", [])
            )
            game |= {
                f"{side}_score": int(totals["runs"]),
                f"{side}_hits": totals.get("hits"),
                f"{side}_errors": totals.get("errors"),
                f"{side}_left_on_base": totals.get("leftOnBase"),
                f"{side}_line_score": ",".join(str(inning["runs"]) for inning in innings),
                f"{side}_lineup": ",".join(self.ids[player["person"]["id"]] for player in starting),
            }
        return game


def _weather(weather: Json) -> Game:
    condition, temperature = weather.get("condition", "").lower(), weather.get("temp", "")
    wind = WIND.fullmatch(weather.get("wind", "").lower())
    return {
        "sky": SKIES.get(condition),
        "precipitation": "none" if condition in SKIES else condition if condition in WET else None,
        "temperature_f": int(temperature) or None if temperature.isdecimal() else None,
        "wind_mph": int(wind[1]) if wind else None,
        "wind_direction": WIND_DIRECTIONS.get(wind[2]) if wind else None,
    }
