"""Retrosheet's scoring notation: `primary/modifier/modifier.advance;advance`."""

from __future__ import annotations

import re

from sportlake.jobs.retrosheet.modifiers import apply_modifiers
from sportlake.jobs.retrosheet.play import (
    BATTER,
    HOME,
    NO_RBI,
    OUT,
    RBI_STATED,
    STAYS,
    TEAM_UNEARNED,
    UNEARNED,
    BadPlay,
    Kind,
    Play,
)

LONGEST_PLAY = 200
BASES = {"B": BATTER, "1": 1, "2": 2, "3": 3, "H": HOME}
REMARKS = str.maketrans("", "", "#!? ")
THROWS = r"[1-9]*E[1-9]|[1-9]+"
UNKNOWN = "99"

PRIMARY = re.compile(r"(?:[^/(]|\([^()]*\))*")
FIELDED_OUT = re.compile(rf"({THROWS})(?:\(([B123])\)|$)")
BATTED = re.compile(r"(S|DGR|D|T|HR|H|FC|E|FLE)([0-9]*)")
STRIKEOUT_OR_WALK = re.compile(rf"(?:K({THROWS})?|(W|IW|I))(?:\+(.+))?")
RUNNING = re.compile(r"(SB|CS|POCS|PO)([123H])((?:\([^()]*\))*)")
ADVANCE = re.compile(r"([B123])([-X])([123H])((?:\([^()]*\))*)")
UNKNOWN_FIELDER = re.compile(r"(?<=\d)U(?=\d)")
NOTES = re.compile(r"\(([^()]*)\)")
# Old accounts may end the throws with the base, or with an X for the out.
FIELDING = re.compile(rf"({THROWS})[HX]?(?:/(.*))?")
COMMENTARY = re.compile(r"[A-Z][A-Z0-9/]*")

BATTED_KINDS = {
    "S": (Kind.SINGLE, 1),
    "D": (Kind.DOUBLE, 2),
    "DGR": (Kind.DOUBLE, 2),
    "T": (Kind.TRIPLE, 3),
    "H": (Kind.HOME_RUN, HOME),
    "HR": (Kind.HOME_RUN, HOME),
    "FC": (Kind.FIELDERS_CHOICE, 1),
    "E": (Kind.ERROR, 1),
    "FLE": (Kind.FOUL_ERROR, STAYS),
}
AWARDED_FIRST = {"HP": Kind.HIT_BY_PITCH, "C": Kind.INTERFERENCE}
RUNNING_KINDS = {
    "SB": Kind.STOLEN_BASE,
    "CS": Kind.CAUGHT_STEALING,
    "PO": Kind.PICKOFF,
    "POCS": Kind.PICKOFF,
    "WP": Kind.WILD_PITCH,
    "PB": Kind.PASSED_BALL,
    "BK": Kind.BALK,
    "DI": Kind.INDIFFERENCE,
    "OA": Kind.OTHER_ADVANCE,
}


def parse_play(text: str) -> Play:
    """Read the last field of a play record, or raise BadPlay."""
    if len(text) > LONGEST_PLAY:
        raise BadPlay(f"it is longer than {LONGEST_PLAY} characters")
    if not (text.isascii() and text.isprintable()):
        raise BadPlay("it holds a character that is not in the notation")
    play = Play()
    if text.endswith("#"):
        play.flags.add("uncertain")
    description, _, advances = text.upper().translate(REMARKS).partition(".")
    advances = UNKNOWN_FIELDER.sub("", advances)
    primary = PRIMARY.match(description)[0]  # type: ignore[index]  # it matches any text
    first, *modifiers = description[len(primary) :].split("/")
    if first:
        raise BadPlay("a bracket is not closed")

    _primary(play, primary.rstrip("+-"))
    apply_modifiers(play, modifiers)
    for advance in filter(None, advances.split(";")):
        _advance(play, advance)
    _settle(play)
    return play


def _primary(play: Play, text: str) -> None:
    if text[:1].isdigit():
        _fielded_outs(play, text)
    elif text in AWARDED_FIRST:
        play.kind, play.destination[BATTER] = AWARDED_FIRST[text], 1
    elif batted := BATTED.fullmatch(text):
        _batted_ball(play, *batted.groups())
    elif found := STRIKEOUT_OR_WALK.fullmatch(text):
        _strikeout_or_walk(play, *found.groups())
    else:
        play.kind = _baserunning(play, text)


def _fielded_outs(play: Play, text: str) -> None:
    """Outs such as `63` and `64(1)3`: throws, each ending with the runner or else the batter."""
    play.destination[BATTER] = 1
    play.fielded_by = 0 if text.startswith(UNKNOWN) else int(text[0])
    holder, position = "", 0
    while position < len(text):
        if not (found := FIELDED_OUT.match(text, position)):
            raise BadPlay(f"cannot read the fielders in {text}")
        throws, runner = found[1], BASES[found[2] or "B"]
        if position == 0:
            caught = runner == BATTER and len(throws) == 1
            play.trajectory = "F" if caught else "" if throws == UNKNOWN else "G"
            if runner == BATTER:
                play.flags.add("batter_first")
        # Whoever made the last out begins the next throw.
        if not throws.startswith(holder):
            throws = holder + throws
        if _credit(play, runner, throws):
            play.destination[runner] = OUT
        else:
            play.destination[runner] = runner + 1
            if runner == BATTER:
                play.flags.add("safe_on_error")
        if runner != BATTER:
            play.retired_by_batter |= 1 << runner
        holder, position = throws[-1], found.end()


def _batted_ball(play: Play, code: str, fielders: str) -> None:
    play.kind, play.destination[BATTER] = BATTED_KINDS[code]
    if fielders and code != "DGR":
        play.fielded_by = int(fielders[0])
    if code == "FC":
        play.trajectory = "G"
    elif code in ("E", "FLE"):
        if len(fielders) != 1:
            raise BadPlay("an error needs one fielder")
        play.add_error(fielders, "F")
        play.trajectory = "F" if fielders >= "7" else "P" if code == "FLE" else "G"
        play.flags.add("foul" if code == "FLE" else "safe_on_error")


def _strikeout_or_walk(play: Play, throws: str | None, walk: str | None, also: str | None) -> None:
    if walk:
        play.kind = Kind.WALK if walk == "W" else Kind.INTENTIONAL_WALK
        play.destination[BATTER] = 1
    else:
        play.kind = Kind.STRIKEOUT
        if throws:
            play.destination[BATTER] = OUT if _credit(play, BATTER, throws) else 1
    if also and re.fullmatch("E[1-9]", also):
        play.add_error(also[1], "F")
    elif also:
        _baserunning(play, also)


def _baserunning(play: Play, text: str) -> Kind:
    """One or more events such as `SB3;SB2` or `WP`. The first names the play."""
    kinds = []
    for event in re.split("[;+]", text):
        if found := RUNNING.fullmatch(event):
            event = found[1]
            _steal_or_pickoff(play, event, BASES[found[2]], NOTES.findall(found[3]))
        elif event in ("WP", "PB"):
            play.flags.add(event.lower())
        elif event not in ("BK", "DI", "OA"):
            raise BadPlay(f"{event or 'nothing'} is not an event")
        kinds.append(RUNNING_KINDS[event])
    return kinds[0]


def _steal_or_pickoff(play: Play, code: str, base: int, notes: list[str]) -> None:
    runner = base if code == "PO" else base - 1
    if not 1 <= runner <= 3:
        raise BadPlay(f"{code} names an impossible base")
    play.stole |= (code == "SB") << runner
    play.caught |= code.endswith("CS") << runner
    play.picked_off |= code.startswith("PO") << runner
    play.destination[runner] = base
    if code != "SB" and not any(FIELDING.fullmatch(note) for note in notes):
        raise BadPlay(f"{code} names no fielders")
    for note in notes:
        _note(play, runner, note, tagged=True)
    if code == "PO" and notes[0] in ("E1", "E2"):
        play.error_types = play.error_types[:-1] + "T"


def _advance(play: Play, text: str) -> None:
    if not (found := ADVANCE.fullmatch(text.rstrip("+-"))):
        raise BadPlay(f"cannot read the advance {text}")
    runner, base, notes = BASES[found[1]], BASES[found[3]], NOTES.findall(found[4])
    if found[2] == "X":
        if not any(FIELDING.fullmatch(note) for note in notes):
            raise BadPlay(f"cannot read the fielders in {text}")
        if play.kind == Kind.FIELDERS_CHOICE:
            play.retired_by_batter |= 1 << runner
        if play.kind == Kind.OUT and runner == BATTER and re.search(r"\(\d*E", text):
            play.flags.add("safe_on_error")
        play.destination[runner] = base
    elif play.destination[runner] != OUT and not base == HOME < play.destination[runner]:
        play.destination[runner] = base
    for note in notes:
        _note(play, runner, note, tagged=False)


def _note(play: Play, runner: int, note: str, tagged: bool) -> None:
    """One bracket after a runner. `tagged` is for the fielding of a steal or pickoff."""
    if fielding := FIELDING.fullmatch(note):
        throws, thrown = fielding[1], "TH" in (fielding[2] or "")
        if throws[0] == "E" and not tagged:
            play.add_error(throws[1], "T" if thrown else "F")
        elif _credit(play, runner, throws, thrown):
            play.destination[runner] = OUT
        elif play.destination[runner] == OUT:
            raise BadPlay("a runner is both out and safe")
        if "E" in throws:
            _deny_rbi(play, range(runner + 1))
        if throws[0] == "E":
            play.rbi[runner] = NO_RBI
        # A runner who interferes is out with no throw, so the fielders no longer imply a grounder.
        if fielding[2] == "RINT" and "described" not in play.flags:
            play.trajectory = ""
        return
    if not COMMENTARY.fullmatch(note):
        raise BadPlay(f"cannot read ({note})")
    for word in note.split("/"):
        if word in ("UR", "TUR") and play.destination[runner] != OUT:
            play.destination[runner] = UNEARNED if word == "UR" else TEAM_UNEARNED
        elif word in ("RBI", "NR", "NORBI"):
            play.rbi[runner] = RBI_STATED if word == "RBI" else NO_RBI
        elif word in ("WP", "PB"):
            play.flags.add(word.lower())
            play.rbi[runner] = NO_RBI


def _credit(play: Play, runner: int, throws: str, thrown: bool = False) -> bool:
    """Credit the fielders of a play on a runner, and say whether he was put out."""
    play.fielding[runner] = throws
    fielders, muffed, culprit = throws.partition("E")
    if muffed:
        play.add_assists(fielders)
        play.add_error(culprit, "T" if thrown else "D")
    else:
        play.add_assists(fielders[:-1])
        play.putouts += fielders[-1]
    return not muffed


def _settle(play: Play) -> None:
    """Fill in what the notation leaves unsaid."""
    if play.kind == Kind.STRIKEOUT and play.destination[BATTER] == STAYS:
        play.destination[BATTER], play.fielding[BATTER] = OUT, "2"
        play.putouts = "2" + play.putouts
    if not play.ends_turn and play.destination[BATTER] != STAYS:
        raise BadPlay("the batter moves, though his turn is not over")
    # 99 stands for unknown fielders, and then nobody on the play gets credit.
    if any(UNKNOWN in throws for throws in play.fielding):
        play.putouts = play.assists = ""
    if UNKNOWN in play.fielding:
        play.flags.add("unknown")
    if play.kind < Kind.FOUL_ERROR and not play.ends_turn:
        play.error_types = play.error_types.replace("F", "D")

    lead_runner_first = play.kind == Kind.OUT and "batter_first" not in play.flags
    if "force" in play.flags or (lead_runner_first and "dp" in play.flags):
        play.forced = play.retired_by_batter
    elif "batter_first" in play.flags:
        play.retired_by_batter = 0

    if not play.ends_turn or play.kind == Kind.STRIKEOUT or "gdp" in play.flags:
        _deny_rbi(play, range(4))
    elif play.kind == Kind.ERROR:
        _deny_rbi(play, range(3))
    elif play.kind == Kind.WALK:
        play.rbi[:3] = [NO_RBI] * 3


def _deny_rbi(play: Play, runners: range) -> None:
    """These runs are not batted in, unless the scorer says so."""
    for runner in runners:
        if play.rbi[runner] != RBI_STATED:
            play.rbi[runner] = NO_RBI
