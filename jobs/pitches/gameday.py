"""PITCHf/x in Gameday XML: a gid_ folder a game, with inning_all.xml or one file an inning."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import pyarrow as pa

from sportlake.jobs.pitches.flight import MOTION, as_savant
from sportlake.jobs.pitches.table import AS_READ
from sportlake.lake.errors import InputError
from sportlake.lake.files import MEGABYTE, RawFile
from sportlake.lake.source import Task

# A 20-inning game is under 1 MB, and its pitches lie five deep.
MOST_BYTES = 8 * MEGABYTE
MOST_DEPTH = 16
GID = re.compile(r"gid_(\d{4})_(\d\d)_(\d\d)_([a-z0-9]{3})\w{3}_([a-z0-9]{3})\w{3}_(\d)")

CALLS = {
    "ball_in_dirt": "blocked_ball",
    "foul_runner_going": "foul",
    **dict.fromkeys(["in_play_no_out", "in_play_out_s", "in_play_run_s"], "hit_into_play"),
}
BALLS = ("ball", "blocked_ball", "intent_ball", "pitchout", "automatic_ball")
EVENTS = {
    **dict.fromkeys(["groundout", "flyout", "lineout", "pop_out"], "field_out"),
    **dict.fromkeys(["ground_out", "fly_out", "line_out", "batter_interference"], "field_out"),
    **dict.fromkeys(["bunt_groundout", "bunt_lineout", "bunt_pop_out"], "field_out"),
    "catcher_interference": "catcher_interf",
    "forceout": "force_out",
    "grounded_into_dp": "grounded_into_double_play",
    "runner_out": "truncated_pa",
    "sac_fly_dp": "sac_fly_double_play",
    "strikeout_dp": "strikeout_double_play",
}

Element = Any


def _gid(file: RawFile) -> re.Match[str]:
    if not (found := list(GID.finditer(file.name.lower()))):
        example = "gid_2014_06_01_colmlb_clemlb_1"
        raise InputError(file.name, None, f"it has no date; keep it in a folder like {example}")
    return found[-1]


def date_of(file: RawFile) -> date:
    try:
        return date(*map(int, _gid(file).groups()[:3]))
    except ValueError as error:
        raise InputError(file.name, None, f"its folder names no real date ({error})") from error


def parse(file: RawFile) -> Element:
    """The root element. Entities are never expanded, and nothing outside the file is read."""
    from lxml import etree

    with file.open() as stream:
        content = stream.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(file.name, None, f"it passes the limit of {MOST_BYTES // MEGABYTE} MB")
    # libxml2 expands entities in attributes whatever it is told, so declarations are refused first.
    if b"<!DOCTYPE" in content.upper():
        raise InputError(file.name, None, "it has a DOCTYPE, which Gameday XML never does")
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True)
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(file.name, error.lineno, f"unreadable XML: {error.msg}") from error
    if too_deep := root.xpath("/*" * (MOST_DEPTH + 1)):
        reason = f"elements nest past the depth limit of {MOST_DEPTH}"
        raise InputError(file.name, too_deep[0].sourceline, reason)
    return root


def read(files: Sequence[RawFile], task: Task) -> Iterator[tuple[RawFile, pa.Table]]:
    """Each inning file's pitches. The other files of a folder only name the game."""
    folders: dict[str, list[RawFile]] = {}
    for file in files:
        folders.setdefault(_gid(file)[0], []).append(file)
    for folder in folders.values():
        innings = [file for file in folder if "inning_" in file.basename]
        game = _Game(_heading(folder[0], [parse(file) for file in folder if file not in innings]))
        for file in sorted(innings, key=lambda file: (len(file.basename), file.basename)):
            rows = []
            for inning in parse(file).iter("inning"):
                try:
                    rows += game.play(inning)
                except (KeyError, ValueError) as error:
                    reason = f"unreadable inning: missing or bad value {error}"
                    task.set_aside(file.name, inning.sourceline, reason)
            yield file, pa.Table.from_pylist(rows, AS_READ)


def _heading(file: RawFile, roots: list[Element]) -> dict[str, Any]:
    *_, away, home, number = _gid(file).groups()
    day = date_of(file)
    stated = {name: value for root in roots for name, value in root.items()}
    stand_in = -int(f"{day:%Y%m%d}{int(home, 36):05}{number}")
    return {
        "game_pk": int(stated["game_pk"]) if stated.get("game_pk", "").isdigit() else stand_in,
        "game_date": day,
        "game_type": stated.get("game_type", stated.get("type")),
        "home_team": home,
        "away_team": away,
    }


def _snake(words: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", words.lower()))


def _number(text: str | None) -> float | None:
    return float(text) if text and re.fullmatch(r"-?\d*\.?\d+([eE]-?\d+)?", text) else None


@dataclass
class _Game:
    """Replays innings in order, since a pitch carries neither count, outs nor score."""

    heading: dict[str, Any]
    inning: int = 0
    score: dict[str, int] = field(default_factory=dict)
    pitchers: dict[str, dict[str, Any]] = field(default_factory=dict)

    def play(self, inning: Element) -> list[dict[str, Any]]:
        number = int(inning.attrib["num"])
        if number != self.inning + 1 or number == 1:
            # After a missing inning the score is unknown until an at-bat states it.
            self.score = {"home_score": 0, "away_score": 0} if number == 1 else {}
            self.pitchers = {}
        self.inning = number
        rows: list[dict[str, Any]] = []
        for half in inning.iterchildren("top", "bottom"):
            outs, relieved_at = 0, (0, 0)
            for turn in half:
                if turn.get("event") == "Pitching Substitution":
                    relieved_at = int(turn.get("b", 0)), int(turn.get("s", 0))
                elif turn.tag == "atbat":
                    rows += self._at_bat(turn, half.tag, outs, relieved_at)
                    outs, relieved_at = int(turn.attrib["o"]), (0, 0)
        return rows

    def _at_bat(
        self, at_bat: Element, half: str, outs: int, relieved_at: tuple[int, int]
    ) -> list[dict[str, Any]]:
        # An at-bat names only the pitcher who finished it.
        closer = {"pitcher": int(at_bat.attrib["pitcher"]), "p_throws": at_bat.get("p_throws")}
        opener = self.pitchers.get(half, closer)
        self.pitchers[half] = closer
        turn = self.heading | {
            "at_bat_number": int(at_bat.attrib["num"]),
            "inning": self.inning,
            "home_batting": half == "bottom",
            "batter": int(at_bat.attrib["batter"]),
            "stand": at_bat.get("stand"),
        }
        batting = "home_score" if half == "bottom" else "away_score"
        rows: list[dict[str, Any]] = []
        balls = strikes = number = 0
        for step in at_bat:
            if step.tag == "runner" and step.get("score") != "T":
                outs += not step.get("end")
            elif step.tag == "runner" and self.score:
                self.score[batting] += 1
            elif step.tag == "pitch":
                number += 1
                state = {"pitch_number": number, "balls": balls, "strikes": strikes, "outs": outs}
                pitcher = opener if (balls, strikes) < relieved_at else closer
                rows.append(turn | pitcher | state | self.score | _pitch(step))
                # `type` is B, S or X in older files, but the call's own code in regenerated ones.
                ball = rows[-1]["description"] in BALLS or step.get("type") == "B"
                balls, strikes = balls + ball, min(strikes + (not ball), 2)
        if rows and (event := _snake(at_bat.get("event", ""))):
            rows[-1]["event"] = EVENTS.get(event, event)
        if at_bat.get("home_team_runs"):
            self.score = {
                f"{side}_score": int(at_bat.attrib[f"{side}_team_runs"])
                for side in ("home", "away")
            }
        return rows


def _pitch(pitch: Element) -> dict[str, Any]:
    call = _snake(pitch.get("des", ""))
    # Gameday's own speed and movement are measured over less of the flight than Savant's.
    measured = as_savant({name: _number(pitch.get(name)) for name in (*MOTION, "x0", "z0")})
    return {
        "release_speed": _number(pitch.get("start_speed")),
        **measured,
        "line": pitch.sourceline,
        "pitch_type": pitch.get("pitch_type") or None,
        "description": CALLS.get(call, call) or None,
        # px and pz are feet; x and y are pixels of the Gameday applet.
        "plate_x": _number(pitch.get("px")),
        "plate_z": _number(pitch.get("pz")),
        "sz_top": _number(pitch.get("sz_top")),
        "sz_bot": _number(pitch.get("sz_bot")),
        **{base: bool(pitch.get(base)) for base in ("on_1b", "on_2b", "on_3b")},
    }
