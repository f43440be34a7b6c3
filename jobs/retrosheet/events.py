"""The rows of `events`, derived from replayed plays by operations on whole columns."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.retrosheet.accounts import HANDS
from sportlake.jobs.retrosheet.event_table import EVENTS
from sportlake.jobs.retrosheet.play import HOME, Kind
from sportlake.jobs.retrosheet.playbook import TEXTS
from sportlake.jobs.retrosheet.plays import Plays
from sportlake.jobs.retrosheet.records import Ints, Record
from sportlake.jobs.retrosheet.replay import NOBODY
from sportlake.jobs.retrosheet.season import Season
from sportlake.jobs.retrosheet.values import Game
from sportlake.lake.table import DATE, INT, TEXT

Columns = dict[str, Any]
BASES = (1, 2, 3)
PITCH_CODES = {
    "pa_ball_ct": b"BHIP",
    "pa_called_ball_ct": b"B",
    "pa_intent_ball_ct": b"I",
    "pa_pitchout_ball_ct": b"P",
    "pa_hitbatter_ball_ct": b"H",
    "pa_other_ball_ct": b"V",
    "pa_strike_ct": b"CFKLMOQRSTXY",
    "pa_called_strike_ct": b"C",
    "pa_swingmiss_strike_ct": b"MQS",
    "pa_foul_strike_ct": b"FLORT",
    "pa_inplay_strike_ct": b"XY",
    "pa_other_strike_ct": b"AK",
}


def _coded(codes: Ints, words: pa.Array) -> pa.DictionaryArray:
    """words[codes], and null where the code is negative."""
    codes = np.ascontiguousarray(codes, np.int32)
    present = codes >= 0
    valid = None if present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
    indices = pa.Array.from_buffers(INT, len(codes), [valid, pa.py_buffer(codes)])
    return pa.DictionaryArray.from_arrays(indices, words, safe=False)


def _spread(texts: pa.Array, rows: Ints) -> pa.DictionaryArray:
    """texts[rows], and null where the text is empty."""
    distinct = pc.if_else(pc.equal(texts, ""), None, texts).dictionary_encode()
    return _coded(distinct.indices.fill_null(-1).to_numpy().take(rows), distinct.dictionary)


def _game_columns(games: list[Game], plays: Plays) -> Columns:
    game, side = np.cumsum(plays.starts_game) - 1, plays.state["side"]
    teams = pa.array([row[team] for row in games for team in ("away_team", "home_team")], TEXT)
    columns = {
        name: _spread(pa.array([row[name] for row in games], TEXT), game)
        for name in ("game_id", "game_type")
    }
    for name in ("game_date", "known_on"):
        columns[name] = pa.array([row[name] for row in games], DATE).take(game)
    return columns | {
        "away_team_id": _spread(teams, 2 * game),
        "home_team_id": _spread(teams, 2 * game + 1),
        "bat_team_id": _spread(teams, 2 * game + side),
        "fld_team_id": _spread(teams, 2 * game + 1 - side),
        "bat_last_id": side ^ side[plays.starts_game][game],
    }


def _situation_columns(plays: Plays) -> Columns:
    state = plays.state
    away, home = state["score"]
    at_home = state["side"] == 1
    ends_on = [(state["destination"] == base).any(axis=0) for base in BASES]
    runs_so_far = state["inning_runs"] + plays.runs
    return {
        "event_id": state["number"],
        "inn_ct": state["inning"],
        "bat_home_id": state["side"],
        "outs_ct": state["outs"],
        "away_score_ct": away,
        "home_score_ct": home,
        "start_bat_score_ct": np.where(at_home, home, away),
        "start_fld_score_ct": np.where(at_home, away, home),
        "inn_runs_ct": state["inning_runs"],
        "game_pa_ct": np.where(at_home, state["turns"][1], state["turns"][0]),
        "inn_pa_ct": state["inning_turns"],
        "leadoff_fl": state["leadoff"],
        "pa_new_fl": state["new_turn"],
        "pa_trunc_fl": ~plays.at_end(plays.ends_turn, plays.ends_turn | plays.ends_half),
        "game_new_fl": plays.starts_game,
        "game_end_fl": plays.ends_game,
        "inn_new_fl": plays.starts_half,
        "inn_end_fl": plays.ends_half,
        "start_bases_cd": np.packbits(plays.on_base, axis=0, bitorder="little")[0],
        "end_bases_cd": np.packbits(ends_on, axis=0, bitorder="little")[0],
        "event_runs_ct": plays.runs,
        "fate_runs_ct": plays.at_end(runs_so_far, plays.ends_half) - runs_so_far,
    }


def _player_columns(season: Season, plays: Plays) -> Columns:
    state, ids = plays.state, season.accounts.player_ids
    players = {
        "bat_id": state["batter"],
        "resp_bat_id": state["charged_batter"],
        "pit_id": state["pitcher"],
        "resp_pit_id": state["charged_pitcher"],
        "bat_on_deck_id": state["on_deck"],
        "bat_in_hold_id": state["in_hold"],
        "removed_for_ph_bat_id": state["replaced"][0],
        "fld_id": state["fielder"][plays.said["fielded_by"], np.arange(plays.count)],
        **{f"pos{place}_fld_id": state["fielder"][place] for place in range(2, 10)},
    }
    for base in BASES:
        players |= {
            f"base{base}_run_id": state["runner"][base],
            f"run{base}_resp_pit_id": state["owner"][base],
            f"run{base}_resp_cat_id": state["catcher"][base],
            f"removed_for_pr_run{base}_id": state["replaced"][base],
        }
    # The last place answers for NOBODY.
    codes = np.append(ids.indices.to_numpy(), np.int32(NOBODY))
    columns = {name: _coded(codes.take(who), ids.dictionary) for name, who in players.items()}

    # A player who starts a suspended game is still a starter if he finishes it for the other team.
    entries, hands = season.accounts.entries, pa.array(HANDS)
    in_game = entries["account"].astype(int) * len(ids.dictionary) + codes[:-1]
    started = np.isin(in_game, in_game[entries["kind"] == Record.START], kind="table")
    for prefix, charged in (("", False), ("resp_", True)):
        bats, throws = season.hands_on(plays, charged)
        columns |= {
            f"{prefix}bat_hand_cd": _coded(bats, hands),
            f"{prefix}pit_hand_cd": _coded(throws, hands),
            f"{prefix}bat_start_fl": started[players[f"{prefix}bat_id"]],
            f"{prefix}pit_start_fl": season.starting_pitcher[players[f"{prefix}pit_id"]],
        }
    return columns | {
        "ph_fl": state["pinch_hitter"] == state["batter"],
        "removed_for_ph_bat_fld_cd": state["replaced_position"],
        "bat_fld_cd": state["position"][0],
        "bat_lineup_id": state["slot"][0],
    }


def _runner_columns(plays: Plays) -> Columns:
    state, said = plays.state, plays.said
    columns = {"bat_dest_id": state["destination"][0], "bat_fate_id": state["fate"][0]}
    for base in BASES:
        columns |= {
            f"run{base}_dest_id": state["destination"][base],
            f"run{base}_fate_id": state["fate"][base],
            f"run{base}_fld_cd": state["position"][base],
            f"run{base}_lineup_cd": state["slot"][base],
            f"run{base}_origin_event_id": state["origin"][base],
            f"run{base}_auto_fl": state["automatic"][base] == 1,
            f"pr_run{base}_fl": state["replaced"][base] != NOBODY,
            f"run{base}_sb_fl": said["stole"] & 1 << base > 0,
            f"run{base}_cs_fl": said["caught"] & 1 << base > 0,
            f"run{base}_pk_fl": said["picked_off"] & 1 << base > 0,
            f"base{base + 1}_force_fl": said["forced"] & 1 << base > 0,
        }
    return columns


def _outcome_columns(plays: Plays) -> Columns:
    said = plays.said
    columns = {name: _spread(plays.playbook.texts[name], plays.state["play"]) for name in TEXTS}
    for prefix, field in (("err", "errors"), ("po", "putouts"), ("ass", "assists")):
        columns |= {f"{prefix}{n}_fld_cd": fielder for n, fielder in enumerate(said[field], 1)}
    return columns | {
        **{
            f"{flag}_fl": said[flag]
            for flag in ["sh", "sf", "dp", "tp", "wp", "pb", "bunt", "foul"]
        },
        "event_cd": plays.kind,
        "bat_event_fl": plays.ends_turn,
        "ab_fl": plays.at_bat,
        "h_cd": (plays.kind - Kind.SINGLE + 1).clip(0, HOME),
        "event_outs_ct": plays.state["outs_made"],
        "rbi_ct": plays.rbi,
        "fld_cd": said["fielded_by"],
        "err_ct": said["error_count"],
        "bat_safe_err_fl": said["safe_on_error"],
        "unknown_out_exc_fl": said["unknown"],
        "uncertain_play_exc_fl": said["uncertain"],
    }


def count_pitches(sequences: pa.DictionaryArray, codes: dict[str, bytes]) -> dict[str, Ints]:
    """How many pitches with any of each set of codes each sequence holds."""
    distinct = sequences.dictionary
    lengths = pc.binary_length(distinct).to_numpy()
    letters = np.frombuffer(distinct.buffers()[2] or b"", np.uint8)[: lengths.sum()]
    owner = np.repeat(np.arange(len(distinct)), lengths)
    rows = sequences.indices.to_numpy()
    counts = {}
    for name, wanted in codes.items():
        matches = np.isin(np.arange(256), list(wanted)).take(letters)
        counts[name] = np.bincount(owner[matches], minlength=len(distinct)).astype("i4").take(rows)
    return counts


def _record_columns(season: Season, plays: Plays) -> Columns:
    """The count, pitches and text of each play record."""
    lines = season.accounts.step_lines[plays.state["step"]]
    count, pitches = season.records.verbatim(lines, 4), season.pitches
    known = [
        text[:2] if len(text) >= 2 and text[:2].isascii() and text[:2].isdigit() else "00"
        for text in count.dictionary.to_pylist()
    ]
    balls, strikes = np.divmod(np.array(known, np.int32).take(count.indices.to_numpy()), 10)
    return count_pitches(pitches, PITCH_CODES) | {
        "balls_ct": balls,
        "strikes_ct": strikes,
        "count_tx": _spread(count.dictionary, count.indices.to_numpy()),
        "pitch_seq_tx": _spread(pitches.dictionary, pitches.indices.to_numpy()),
        "event_tx": _coded(plays.state["play"], pa.array(season.accounts.playbook.source, TEXT)),
    }


def events_of(season: Season, games: list[Game]) -> pa.Table:
    """`games` are the rows of the season's kept accounts, in their order."""
    plays = season.chadwick_plays
    columns = {
        "season": np.full(plays.count, season.year, np.int32),
        **_game_columns(games, plays),
        **_situation_columns(plays),
        **_player_columns(season, plays),
        **_runner_columns(plays),
        **_outcome_columns(plays),
        **_record_columns(season, plays),
    }
    return table_of({name: columns[name] for name in EVENTS.names})


def table_of(columns: Columns) -> pa.Table:
    """NumPy's columns hold no nulls, and saying so makes them quicker to write."""
    arrays = [_to_arrow(column) for column in columns.values()]
    fields = [
        pa.field(name, array.type, nullable=isinstance(column, pa.Array))
        for (name, column), array in zip(columns.items(), arrays, strict=True)
    ]
    return pa.table(arrays, schema=pa.schema(fields))


def _to_arrow(column: np.ndarray | pa.Array) -> pa.Array:
    if isinstance(column, pa.Array):
        return column
    if column.dtype != bool:
        return pa.array(column.astype(np.int32, copy=False))
    bits = pa.py_buffer(np.packbits(column, bitorder="little"))
    return pa.Array.from_buffers(pa.bool_(), len(column), [None, bits])
