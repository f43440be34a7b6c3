"""The kinds of Big Data Bowl file, and each edition's headers for the columns that we read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pyarrow as pa

from sportlake.lake.files import RawFile
from sportlake.lake.headers import plain
from sportlake.lake.table import DATE, INT, LONG, REAL, TEXT
from sportlake.lake.tabular import SetAside, header, read_batches

# Our name for a column: its type, and the headers that it has had.
Columns = Mapping[str, tuple[pa.DataType, str]]


@dataclass(frozen=True)
class Layout:
    """A kind of file. Any one of `marks` among its headers gives it away."""

    marks: str
    required: Columns
    optional: Columns

    @property
    def schema(self) -> pa.Schema:
        columns = {**self.required, **self.optional}
        return pa.schema({name: kind for name, (kind, _) in columns.items()} | {"line": LONG})

    def batches(self, file: RawFile, set_aside: SetAside) -> Iterator[pa.Table]:
        present = header(file)

        def as_spelled(columns: Columns) -> dict[str, pa.DataType]:
            return {
                max(headers.split(), key=lambda name: plain(name) in present): kind
                for kind, headers in columns.values()
            }

        required, optional = as_spelled(self.required), as_spelled(self.optional)
        batches = read_batches(file, required, optional, set_aside=set_aside)
        # Parsing is half of the work, so a second core does it, one batch ahead.
        with ThreadPoolExecutor(1) as parser:
            ahead = parser.submit(next, batches, None)
            while (rows := ahead.result()) is not None:
                ahead = parser.submit(next, batches, None)
                yield rows.rename_columns(self.schema.names)


def layout_of(file: RawFile) -> Layout | None:
    headers = set(header(file))
    kinds = (HANDOFFS, FRAMES, PLAYS, GAMES, PLAYERS)
    return next((kind for kind in kinds if headers & set(map(plain, kind.marks.split()))), None)


GAME_ID = {"game_id": (LONG, "gameId")}
PLAY_ID = GAME_ID | {"play_id": (LONG, "playId")}
PLAYER_ID = {"player_id": (INT, "nflId")}

GAMES = Layout(
    "homeTeamAbbr",
    GAME_ID | {"home_team": (TEXT, "homeTeamAbbr"), "away_team": (TEXT, "visitorTeamAbbr")},
    {
        "week": (INT, "week"),
        "kickoff": (TEXT, "gameTimeEastern"),
        "stadium": (TEXT, "Stadium"),
        "location": (TEXT, "Location"),
        "stadium_type": (TEXT, "StadiumType"),
        "turf": (TEXT, "Turf"),
        "temperature": (REAL, "Temperature"),
        "wind_speed": (TEXT, "WindSpeed"),
    },
)
SITUATION = {
    "offense": (TEXT, "possessionTeam"),
    "field_side": (TEXT, "yardlineSide FieldPosition"),
    "yard_line": (INT, "yardlineNumber YardLine"),
}
SITUATION_DETAIL = {
    "quarter": (INT, "quarter"),
    "clock": (TEXT, "gameClock"),
    "down": (INT, "down"),
    "yards_to_go": (INT, "yardsToGo Distance"),
    "home_score": (INT, "preSnapHomeScore HomeScoreBeforePlay"),
    "away_score": (INT, "preSnapVisitorScore VisitorScoreBeforePlay"),
    "formation": (TEXT, "offenseFormation"),
    "offense_personnel": (TEXT, "personnelO personnel.offense OffensePersonnel"),
    "defense_personnel": (TEXT, "personnelD personnel.defense DefensePersonnel"),
    "defenders_in_box": (INT, "defendersInTheBox defendersInBox"),
    "yards": (INT, "Yards prePenaltyPlayResult prePenaltyYardsGained"),
}
RUSHER = {"rusher_id": (INT, "ballCarrierId NflIdRusher")}
PLAYS = Layout(
    "playDescription",
    PLAY_ID | SITUATION | {"description": (TEXT, "playDescription")},
    SITUATION_DETAIL | RUSHER | {"net_yards": (INT, "playResult")},
)
PLAYERS = Layout(
    "height weight",
    PLAYER_ID,
    {
        "height": (TEXT, "height PlayerHeight"),
        "weight": (REAL, "weight PlayerWeight"),
        "birth_date": (DATE, "birthDate PlayerBirthDate"),
        "college": (TEXT, "collegeName College PlayerCollegeName"),
        "position": (TEXT, "position officialPosition PositionAbbr"),
    },
)
SIGHTING = (
    PLAY_ID
    | PLAYER_ID
    | {
        "side": (TEXT, "team club"),
        "x": (REAL, "x"),
        "y": (REAL, "y"),
        "speed": (REAL, "s"),
        "distance": (REAL, "dis"),
        "direction": (REAL, "dir"),
    }
)
SIGHTING_DETAIL = {
    "acceleration": (REAL, "a"),
    "orientation": (REAL, "o Orientation"),
    "jersey": (INT, "jerseyNumber"),
    "name": (TEXT, "displayName"),
}
PLAY_DIRECTION = {"play_direction": (TEXT, "playDirection")}
FRAMES = Layout(
    "frameId dis",
    SIGHTING | {"frame": (INT, "frameId"), "event": (TEXT, "event")},
    SIGHTING_DETAIL | PLAY_DIRECTION,
)
HANDOFFS = Layout(
    "NflIdRusher TimeHandoff",
    {**SIGHTING, **PLAY_DIRECTION, **RUSHER, **SITUATION, **GAMES.required},
    {
        **SIGHTING_DETAIL,
        **SITUATION_DETAIL,
        **PLAYERS.optional,
        **{name: column for name, column in GAMES.optional.items() if name != "kickoff"},
        "snap": (TEXT, "TimeSnap"),
    },
)
