"""Replays games step by step, noting the state before each play. Compiled by Numba.

Numba's cache notices changes to this file only, so the kernel takes no constants from others.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import njit

NOBODY = -1
PLAY, START, SUB, BADJ, PADJ, LADJ, RADJ, PRESADJ = range(1, 9)
STRIKEOUT, WALK, INTENTIONAL_WALK = 3, 14, 15
PITCHER, CATCHER, DESIGNATED_HITTER, PINCH_HITTER, PINCH_RUNNER = 1, 2, 10, 11, 12
STAYS, OUT, HOME = -1, 0, 4
MOST_PLAYS = 2000

FAULTS = (
    "",
    "the batter is not in the lineup",
    "a runner moves from an empty base",
    "two runners end on one base",
    "the half inning has more than three outs",
    "the inning does not follow from the outs so far",
    "the team in the field has no pitcher",
    "the player named is not in the game",
    "a start record follows a play",
    f"the game has more than {MOST_PLAYS} plays",
)
(
    NO_BATTER,
    NO_RUNNER,
    SHARED_BASE,
    FOURTH_OUT,
    WRONG_INNING,
    NO_PITCHER,
    NO_PLAYER,
    LATE_START,
    ENDLESS,
) = range(1, len(FAULTS))


def _fields(kind: str, names: str, *shape: int) -> list[tuple[Any, ...]]:
    return [(name, kind, shape) for name in names.split()]


STEP = np.dtype(
    _fields("i4", "account player play count")
    + _fields("i1", "kind side inning slot position base hand"),
    align=True,
)
# Arrays of four are indexed by base, with the batter at 0. Players are appearance numbers.
EVENT = np.dtype(
    _fields("i4", "step account play batter charged_batter pitcher charged_pitcher")
    + _fields("i4", "on_deck in_hold pinch_hitter")
    + _fields("i4", "fielder", 10)
    + _fields("i4", "runner owner catcher replaced charged_run", 4)
    + _fields("i2", "number halves inning_runs inning_turns")
    + _fields("i2", "score turns", 2)
    + _fields("i2", "origin", 4)
    + _fields("i1", "inning side first_side outs outs_made replaced_position designated_as")
    + _fields("i1", "batter_hand charged_batter_hand pitcher_hand")
    + _fields("i1", "slot position destination fate automatic", 4)
    + _fields("?", "leadoff new_turn"),
    align=True,
)
# `order` has the pitcher at 0 when a designated hitter bats for him.
TEAM = np.dtype(
    _fields("i4", "order position", 10) + _fields("i4", "fielder", 13) + _fields("i4", "due_up"),
    align=True,
)


@njit
def _slot_of(team: Any, player: int) -> int:
    for slot in range(9, -1, -1):
        if team.order[slot] == player and player != NOBODY:
            return slot
    return -1


@njit
def _clear_base(now: Any, base: int) -> None:
    now.runner[base] = now.owner[base] = now.catcher[base] = now.replaced[base] = NOBODY
    now.origin[base] = 0
    now.automatic[base] = False


@njit
def _next_batter(now: Any) -> None:
    now.charged_batter = now.charged_pitcher = now.pinch_hitter = now.replaced[0] = NOBODY
    now.batter_hand = now.charged_batter_hand = now.replaced_position = 0
    now.new_turn = True


@njit
def _next_half(now: Any) -> None:
    for base in range(4):
        _clear_base(now, base)
    _next_batter(now)
    now.outs = now.inning_runs = now.inning_turns = now.designated_as = 0
    now.leadoff = True


@njit
def _substitute(now: Any, team: Any, step: Any, count: int) -> None:
    leaving, vacated = team.order[step.slot], team.position[step.slot]
    if step.position == PITCHER and step.side != now.side:
        now.pitcher_hand = 0
        # Rule 9.16(h): a walk is charged to the pitcher who fell behind in the count.
        if count in (20, 21, 30, 31, 32):
            now.charged_pitcher = team.fielder[PITCHER]
    elif step.position == PINCH_HITTER:
        stand_in = vacated == DESIGNATED_HITTER and now.designated_as > 0
        now.replaced_position = now.designated_as if stand_in else vacated
        now.replaced[0], now.pinch_hitter = leaving, step.player
        # Rule 9.15(b): a strikeout is charged to the batter who left with two strikes.
        if count % 10 == 2 and now.charged_batter == NOBODY:
            now.charged_batter, now.charged_batter_hand = leaving, now.batter_hand
        now.batter_hand = 0
    elif step.position == PINCH_RUNNER:
        for base in range(1, 4):
            if now.runner[base] == leaving and leaving != NOBODY:
                now.runner[base], now.replaced[base] = step.player, leaving
    # Whoever bats or runs for the designated hitter is the DH at once, though if replaced in
    # the same half inning he is reported by the role in which he came in.
    pinch = step.position >= PINCH_HITTER and step.player != team.order[0]
    keeps_role = pinch and vacated == DESIGNATED_HITTER
    if keeps_role:
        now.designated_as = step.position
    team.order[step.slot] = step.player
    team.position[step.slot] = vacated if keeps_role else step.position
    team.fielder[step.position] = step.player
    if step.position == PITCHER and step.slot > 0 and step.kind == SUB:
        team.order[0] = NOBODY


@njit
def _describe(event: Any, batting: Any, fielding: Any, step: Any, kind: int) -> int:
    """Complete a copy of the state with the players of this play."""
    fault = 0
    event.play = step.play
    event.batter = event.runner[0] = step.player
    event.pitcher = fielding.fielder[PITCHER]
    if kind != STRIKEOUT or event.charged_batter == NOBODY:
        event.charged_batter, event.charged_batter_hand = event.batter, event.batter_hand
    if kind not in (WALK, INTENTIONAL_WALK) or event.charged_pitcher == NOBODY:
        event.charged_pitcher = event.pitcher
    event.owner[0], event.catcher[0] = event.charged_pitcher, fielding.fielder[CATCHER]
    event.origin[0] = event.number
    for position in range(10):
        event.fielder[position] = fielding.fielder[position]
    for base in range(4):
        slot = _slot_of(batting, event.runner[base])
        if event.runner[base] != NOBODY:
            event.slot[base] = slot
            event.position[base] = batting.position[slot] if slot >= 0 else -1
    if event.position[0] >= PINCH_HITTER and event.batter != event.pinch_hitter:
        event.position[0] = 0
    event.on_deck = batting.order[event.slot[0] % 9 + 1]
    event.in_hold = batting.order[(event.slot[0] + 1) % 9 + 1]
    if event.slot[0] <= 0:
        fault = NO_BATTER
    elif event.pitcher == NOBODY:
        fault = NO_PITCHER
    return fault


@njit
def _pass_responsibility(moved: Any, retired: int) -> None:
    """Rule 9.16(g): a pitcher's runner put out by the batter is replaced by the next one."""
    owner, catcher, automatic = (
        moved.owner[retired],
        moved.catcher[retired],
        moved.automatic[retired],
    )
    for base in range(retired - 1, -1, -1):
        if moved.runner[base] != NOBODY:
            moved.owner[base], owner = owner, moved.owner[base]
            moved.catcher[base], catcher = catcher, moved.catcher[base]
            moved.automatic[base], automatic = automatic, moved.automatic[base]


@njit
def _advance(now: Any, event: Any, moved: Any, play: Any) -> int:
    """Move the runners of `event` into `now`. `moved` is a copy of it to work on."""
    fault = 0
    for base in range(3, 0, -1):
        _clear_base(now, base)
        if play.retired_by_batter >> base & 1 and play.destination[base] == OUT:
            _pass_responsibility(moved, base)
    for base in range(3, -1, -1):
        destination = play.destination[base]
        if destination == STAYS:
            if base == 0 or event.runner[base] == NOBODY:
                continue
            destination = base
        elif event.runner[base] == NOBODY:
            fault = NO_RUNNER
        event.destination[base] = destination
        if destination == OUT:
            now.outs += 1
            event.outs_made += 1
        elif destination >= HOME:
            now.score[now.side] += 1
            now.inning_runs += 1
            event.charged_run[base] = moved.owner[base]
        else:
            if now.runner[destination] != NOBODY and fault == 0:
                fault = SHARED_BASE
            now.runner[destination], now.origin[destination] = (
                moved.runner[base],
                moved.origin[base],
            )
            now.owner[destination], now.catcher[destination] = (
                moved.owner[base],
                moved.catcher[base],
            )
            now.automatic[destination] = moved.automatic[base]
    # cwevent shows the new owners at once in one case: out at home, and the next man scores.
    follower = 2 if event.runner[2] != NOBODY else 1
    out_at_home = play.retired_by_batter >> 3 & 1 and event.destination[3] == OUT
    if out_at_home and event.destination[follower] >= HOME:
        _pass_responsibility(event, 3)
    if now.outs > 3:
        return FOURTH_OUT
    # Runners who are not forced to move stay put in the account of a third out.
    return 0 if fault == SHARED_BASE and now.outs == 3 else fault


@njit
def _check_inning(now: Any, step: Any) -> int:
    """A play should name the half inning that the outs so far lead to."""
    if now.number == 0:
        now.first_side = step.side
    on_time = step.inning == now.halves // 2 + 1 and step.side == now.first_side ^ now.halves % 2
    return 0 if on_time else WRONG_INNING


@njit
def _new_game(now: Any, teams: Any, account: int) -> None:
    _next_half(now)
    now.account = account
    now.number = now.halves = now.pitcher_hand = 0
    for side in range(2):
        now.score[side] = now.turns[side] = 0
        for place in range(13):
            teams[side].fielder[place] = teams[side].order[place % 10] = NOBODY


@njit
def _note_fates(events: Any) -> None:
    """Follow each runner to the base that he finally reaches."""
    for index in range(len(events) - 1, -1, -1):
        event, after = events[index], events[min(index + 1, len(events) - 1)]
        same_half = after.number == event.number + 1 and after.side == event.side
        for base in range(4):
            reached = event.destination[base]
            event.fate[base] = after.fate[reached] if same_half and 0 < reached < HOME else reached


@njit(cache=True)
def _replay(steps: Any, plays: Any, events: Any, state: Any, teams: Any, faults: Any) -> None:
    now, count, written = state[0], 0, 0
    now.account = -1
    for index in range(len(steps)):
        step, fault = steps[index], 0
        team = teams[step.side]
        if step.account != now.account:
            _new_game(now, teams, step.account)
            count = 0
        if step.kind == PLAY:
            if step.side != now.side and not (now.leadoff and now.outs == 0):
                _next_half(now)
            now.inning, now.side = step.inning, step.side
            play, count = plays[step.play], step.count
            if play.kind != 0:
                late = _check_inning(now, step)
                now.step = index
                now.number += 1
                events[written] = now
                event = events[written]
                written += 1
                absent = _describe(event, team, teams[1 - step.side], step, play.kind)
                state[1] = event
                stuck = _advance(now, event, state[1], play)
                fault = ENDLESS if now.number > MOST_PLAYS else late or absent or stuck
                now.new_turn, now.pitcher_hand = False, 0
                if play.ends_turn:
                    now.turns[step.side] += 1
                    now.inning_turns += 1
                    now.leadoff, count = False, 0
                    _next_batter(now)
                if now.outs >= 3:
                    now.halves += 1
                    _next_half(now)
        elif step.kind in (START, SUB):
            _substitute(now, team, step, max(count, 0))
            fault = LATE_START if step.kind == START and now.number > 0 else 0
        elif step.kind == BADJ:
            now.batter_hand = step.hand
        elif step.kind == PADJ:
            now.pitcher_hand = step.hand
        elif step.kind == RADJ:
            now.runner[step.base], now.automatic[step.base] = step.player, True
            now.owner[step.base] = teams[1 - step.side].fielder[PITCHER]
            now.catcher[step.base] = teams[1 - step.side].fielder[CATCHER]
            fault = NO_PLAYER if step.player == NOBODY else 0
        elif step.kind == PRESADJ:
            if now.runner[step.base] != NOBODY:
                now.owner[step.base] = step.player
            fault = NO_PLAYER if step.player == NOBODY else 0
        faults[index] = fault
    _note_fates(events)


def replay(steps: np.ndarray, plays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The EVENT of every play but NP, and for each step its place in FAULTS."""
    played = plays["kind"][steps["play"][steps["kind"] == PLAY]]
    events, faults = np.zeros(np.count_nonzero(played), EVENT), np.zeros(len(steps), np.int8)
    _replay(steps, plays, events, np.zeros(2, EVENT), np.zeros(2, TEAM), faults)
    return events, faults
