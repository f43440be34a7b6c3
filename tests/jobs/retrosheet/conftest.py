"""Invented games. Players are a1-a9 for the visitors, AAA, and h1-h9 for the home team, HHH."""

import random
from collections import Counter
from itertools import pairwise
from types import SimpleNamespace

import pyarrow as pa
import pytest

from sportlake.jobs.reference.parks import PARKS
from sportlake.jobs.reference.players import PLAYERS
from sportlake.jobs.reference.teams import TEAM_ALIASES
from sportlake.jobs.retrosheet import RETROSHEET
from sportlake.lake.files import RawFile
from sportlake.lake.parts import conform
from sportlake.lake.source import Task


def opening(game_id="HHH202104010", info=(), dh=False):
    """The records before the first play. Batter n plays position n, or is the DH in place of 1."""
    lines = [f"id,{game_id}", "version,2", "info,visteam,AAA", "info,hometeam,HHH"]
    lines += [
        f"info,date,{game_id[3:7]}/{game_id[7:9]}/{game_id[9:11]}",
        *(f"info,{i}" for i in info),
    ]
    for side, team in enumerate("ah"):
        for n in range(1, 10):
            lines.append(
                f'start,{team}{n},"Player {team}{n}",{side},{n},{10 if dh and n == 1 else n}'
            )
        if dh:
            lines.append(f'start,{team}0,"Player {team}0",{side},0,1')
    return lines


def account(*script, **options):
    """A game from plays such as "S8", "21,BCB,NP" or "K*3", and whole records such as "sub,..."."""
    from sportlake.jobs.retrosheet.grammar import parse_play

    lines = opening(**options)
    order = [[f"{team}{n}" for n in range(1, 10)] for team in "ah"]
    first = int("htbf,true" in options.get("info", ()))
    half, outs, due = 0, 0, [0, 0]
    for entry in script:
        if entry[0].islower() and "," in entry:
            lines.append(entry)
            kind, player, *_, side, slot, _ = [*entry.split(","), *[""] * 3 * (entry[:3] != "sub")]
            if kind == "sub" and slot != "0":
                order[int(side)][int(slot) - 1] = player
            continue
        text, _, times = entry.partition("*")
        for _ in range(int(times or 1)):
            side, fields = (half + first) % 2, text if "," in text else f"??,,{text}"
            lines.append(f"play,{half // 2 + 1},{side},{order[side][due[side] % 9]},{fields}")
            if not text.endswith("NP"):
                play = parse_play(text.split(",")[-1])
                due[side] += play.ends_turn
                outs += play.destination.count(0)
                half, outs = (half + 1, 0) if outs >= 3 else (half, outs)
    return "\n".join([*lines, "data,er,nobody,0", ""])


class RandomGame:
    """A game of legal but unlikely plays and substitutions, with its own tally of runs and outs."""

    def __init__(self, seed, game_id="HHH202104010"):
        self.random = rng = random.Random(seed)
        dh = rng.random() < 0.5
        self.lines = opening(game_id, dh=dh)
        self.order = [[f"{team}{n}" for n in range(10)] for team in "ah"]
        self.position = [[1 if dh else 0, 10 if dh else 1, *range(2, 10)] for _ in "ah"]
        self.due, self.runs, self.tally = [1, 1], [0, 0], Counter()
        for half in range(8):
            self.inning, self.side = half // 2 + 1, half % 2
            self.half_inning()
        self.text = "\n".join([*self.lines, "data,er,nobody,0", ""])

    def record(self, text):
        count = f"{self.random.randrange(4)}{self.random.randrange(3)}"
        batter = self.order[self.side][self.due[self.side]]
        self.lines.append(f"play,{self.inning},{self.side},{batter},{count},BC,{text}")

    def substitute(self, side, slot, position, player=None):
        self.record("NP")
        self.tally["substitutes"] += 1
        player = player or f"{'ah'[side]}x{self.tally['substitutes']}"
        self.order[side][slot], self.position[side][slot] = player, position
        self.lines.append(f'sub,{player},"Player {player}",{side},{slot},{position}')

    def changes(self, bases):
        rng, batting, fielding = self.random, self.side, 1 - self.side
        while rng.random() < 0.25:
            change = rng.choice(
                ["pitcher", "pitcher", "catcher", "batter", "runner", "badj", "padj"]
            )
            if change in ("pitcher", "catcher"):
                position = 1 if change == "pitcher" else 2
                self.substitute(fielding, self.position[fielding].index(position), position)
            elif change in ("badj", "padj"):
                side = batting if change == "badj" else fielding
                slot = self.due[side] if change == "badj" else self.position[side].index(1)
                self.lines.append(f"{change},{self.order[side][slot]},{rng.choice('LR')}")
            elif change == "batter" or bases:
                slot = self.due[batting] if change == "batter" else rng.choice(list(bases.values()))
                position = self.position[batting][slot]
                self.substitute(batting, slot, 11 if change == "batter" else 12)
                self.position[batting][slot] = position
                if position != 10:
                    self.to_take_field[slot] = position

    def half_inning(self):
        side, bases, outs = self.side, {}, 0
        for slot, position in getattr(self, "to_take_field", {}).items():
            self.substitute(1 - side, slot, position, self.order[1 - side][slot])
        self.to_take_field = {}
        if self.inning > 2:
            bases[2] = (self.due[side] - 2) % 9 + 1
            self.lines.append(f"radj,{self.order[side][bases[2]]},2")
        while outs < 3:
            self.changes(bases)
            text, ends = self.play(sorted(bases, reverse=True), 3 - outs)
            self.record(text)
            runners = bases | {0: self.due[side]}
            bases = {end: runners[start] for start, end in ends.items() if 0 < end < 4}
            outs += list(ends.values()).count(0)
            self.runs[side] += list(ends.values()).count(4)
            if 0 in ends:
                self.due[side] = self.due[side] % 9 + 1
                self.tally["pa"] += 1

    def play(self, runners, outs_left):
        """A play's text, and where each runner ends by where he began. 0 is the plate, or out."""
        rng = self.random
        while True:
            ends = {}
            if runners and rng.random() < 0.2:
                base = rng.choice(runners)
                to = "123H"[base]
                head, ends[base] = rng.choice(
                    [(f"SB{to}", base + 1), (f"CS{to}(26)", 0), (f"PO{base}(13)", 0)]
                    + [(f"CS{to}(2E6)", base + 1), (f"POCS{to}(136)", 0), (f"PO{base}(E1)", base)]
                    + [(code, base) for code in ("WP", "PB", "BK", "OA", "DI")]
                )
            elif runners and rng.random() < 0.3:
                base = rng.choice(runners)
                ends[base] = 0
                head, ends[0] = rng.choice(
                    [
                        (f"64({base})/FO", 1),
                        (f"4({base})3/GDP", 0),
                        (f"8(B)84({base})/LDP", 0),
                        (f"5({base})/G", 1),
                        (f"3(B)6({base})/GDP", 0),
                        (f"5({base})3/DP", 0),
                    ]
                )
            else:
                head, ends[0] = rng.choice(
                    [
                        ("S8/L", 1),
                        ("D7", 2),
                        ("W", 1),
                        ("IW", 1),
                        ("HP", 1),
                        ("E6", 1),
                        ("6E3", 1),
                        ("FC5", 1),
                        ("FC6/FO", 1),
                        ("K", 0),
                        ("K23", 0),
                        ("63", 0),
                        ("8/SF", 0),
                    ]
                )
            advances = []
            for base in [*runners, *([0] if ends.get(0) else [])]:
                start = ends.setdefault(base, base)
                if 0 < start < 4 and rng.random() < (0.6 if base else 0.15):
                    to = rng.randint(start + 1, 4)
                    note = rng.choice(["", "", "", "", "(E8/TH)", "X(82)", "X(8E2)"])
                    ends[base] = 0 if note == "X(82)" else to
                    if ends[base] == 4:
                        note += rng.choice(["", "", "(UR)", "(NR)", "(RBI)", "(TUR)"])
                    dash = "X" if "X" in note else "-"
                    advances.append(f"{'B123'[base]}{dash}{'0123H'[to]}{note.lstrip('X')}")
            safe = [ends[base] for base in sorted(ends) if ends[base]]
            in_order = all(a < b or b == 4 for a, b in pairwise(safe))
            if in_order and list(ends.values()).count(0) <= outs_left:
                return ".".join(filter(None, [head, ";".join(advances)])), ends


REFERENCE = {
    "players": pa.Table.from_pylist(
        [
            {"player_id": "acesa001", "mlbam_id": 101, "name": "Alpha Ace", "last_season": 2021},
            {"player_id": "twinb001", "mlbam_id": 102, "name": "Beta Twin", "last_season": 2021},
            {"player_id": "twinb002", "mlbam_id": 103, "name": "Beta Twin", "last_season": 2020},
        ],
        PLAYERS.schema,
    ),
    "team_aliases": pa.Table.from_pylist(
        [
            {"alias": alias, "first_season": 1900, "last_season": 9999, "team": t, "franchise": t}
            for t, aliases in {"AAA": ["AAA", "1", "Ants"], "HHH": ["HHH", "2", "Hens"]}.items()
            for alias in aliases
        ],
        TEAM_ALIASES.schema,
    ),
    "parks": pa.Table.from_pylist(
        [{"park_id": "HHH01", "name": "Hen House", "mlbam_id": 9, "time_zone": "America/Chicago"}],
        PARKS.schema,
    ),
}


def read(files, season=2021, **inputs):
    """The source's tables as lists of rows, from files by name, oldest first, or one event file."""
    files = files if isinstance(files, dict) else {f"retrosheet/{season}HHH.EVA": files}
    held = [
        RawFile.holding(name, text if isinstance(text, bytes) else text.encode())
        for name, text in files.items()
    ]
    task = Task([season], held, REFERENCE | inputs)
    rows = {table.name: [] for table in RETROSHEET.tables}
    for table, found in RETROSHEET.read(task):
        rows[table.name] += conform(table, found).to_pylist()
    batting, pitching = (
        {row["player_id"]: row for row in rows[name]}
        for name in ("batting_lines", "pitching_lines")
    )
    return SimpleNamespace(**rows, batting=batting, pitching=pitching, issues=task.issues)


def game_log(day="20210401", number=0, score=(1, 2), **fields):
    """One line. Other fields are given by their number from 1, as f14="20210402"."""
    line = [""] * 161
    line[:13] = [day, number, "Thu", "AAA", "AL", 1, "HHH", "NL", 1, *score, 51, "N"]
    for name, value in fields.items():
        line[int(name[1:]) - 1] = value
    return ",".join(f'"{field}"' for field in line) + "\n"


@pytest.fixture(scope="session")
def retro():
    return SimpleNamespace(account=account, read=read, game_log=game_log, random_game=RandomGame)
