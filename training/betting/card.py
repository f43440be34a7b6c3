"""One day's games, each with its chance, fair line, offered line, edge and stake."""

from __future__ import annotations

from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pyarrow as pa

from sportlake.lake.errors import SportlakeError
from sportlake.lake.reader import Lake
from sportlake.training.betting import ledger
from sportlake.training.betting.freshness import missing
from sportlake.training.betting.prices import fair_line
from sportlake.training.betting.strategies import Rules, discrepancies, offers
from sportlake.training.games.model import GameModel
from sportlake.training.stream import Stream

SIDES = ("away", "home")
STARTERS = [f"{side}_starter_{fact}" for side in SIDES for fact in ("id", "name", "debut")]


def card(model: GameModel, lake: Lake, day: date) -> pa.Table:
    """Also saves the predictions, unless the model has learned from that day."""
    rows = model.rows(lake).where(("game_date", "==", day))
    if (gaps := missing(lake, day)) and not model.allow_stale:
        raise SportlakeError(
            f"The lake is stale for {day}. {' '.join(gaps)} Download the results and build; if "
            "those games were not played, pass --allow-stale."
        )
    model.notes = [f"The lake is stale. {gap}" for gap in gaps]
    facts = rows.collect(["game_id", "known_on", *STARTERS]).to_pandas()
    games = model.forecast(rows).merge(facts, on="game_id", validate="1:1")
    games = ledger.graded(lake, _with_wagers(games, model.price, Rules.load()))
    if model.test_from and day < model.test_from:
        model.notes.append(
            f"The model learned from games before {model.test_from}, so these are not forecasts "
            "and were not saved."
        )
    else:
        versions = {
            "model": model.name,
            "model_id": model.digest,
            "trained_on_version": model.versions[model.table],
            "table_version": rows.snapshot.version,
        }
        ahead = games["known_on"].isna()
        ledger.record(lake, games.assign(**versions, made_at=datetime.now(UTC), ahead=ahead))
    model.notes.append(
        "Lines, edge and stake are for the team under side. The offered line is the one at the "
        f"{model.price}: see that it still stands."
    )
    return _shown(games, _run_lines(model, rows, games))


def _with_wagers(games: pd.DataFrame, price: str, rules: Rules) -> pd.DataFrame:
    """Each game's side with the better edge or, without prices, the likelier winner."""
    offered = offers(games, games["home_chance"], "moneyline", price)
    offered["stake"] = rules.kelly_stakes(offered) * discrepancies(offered, rules)
    best = offered.sort_values("edge", ascending=False, kind="stable").drop_duplicates("game_id")
    games = games.merge(best[["game_id", "side", "line", "edge", "stake"]], "left", on="game_id")
    home = (games["side"] == "home").where(games["side"].notna(), games["home_chance"] >= 0.5)
    return games.assign(
        side=np.where(home, "home", "away"),
        team=games["home_team"].where(home, games["away_team"]),
        chance=games["home_chance"].where(home, 1 - games["home_chance"]),
        stake=games["stake"].fillna(0.0),
    )


def _run_lines(model: GameModel, rows: Stream, games: pd.DataFrame) -> dict[str, np.ndarray]:
    """Fair prices of each side at -1.5, from a model of the margin."""
    inputs = rows.collect(["game_id", *model.inputs]).sort_by("game_id").select(model.inputs)
    giving, taking = (model.cover_chances(inputs, np.full(len(games), h)) for h in (-1.5, 1.5))
    if giving is None or taking is None:
        return {}
    return {"home_by_2_line": fair_line(giving), "away_by_2_line": fair_line(1 - taking)}


def _starter(games: pd.DataFrame, side: str) -> pd.Series:
    """An unnamed starter or a debut is marked, since the forecast then rests on priors."""
    name = games[f"{side}_starter_name"].combine_first(games[f"{side}_starter_id"])
    debut = np.where(games[f"{side}_starter_debut"].eq(True), " (debut)", "")
    return (name.astype("string") + debut).fillna("(unnamed)")


def _shown(games: pd.DataFrame, run_lines: dict[str, np.ndarray]) -> pa.Table:
    def whole(values: np.ndarray | pd.Series) -> pd.Series:
        return pd.Series(values).round().astype("Int64")

    columns = {
        "game_id": games["game_id"],
        **{side: games[f"{side}_team"] for side in SIDES},
        **{f"{side}_starter": _starter(games, side) for side in SIDES},
        "home_chance": games["home_chance"],
        "side": games["team"],
        "fair_line": whole(fair_line(games["chance"])),
        "offered_line": whole(games["line"]),
        "edge": games["edge"].round(4),
        "stake": games["stake"],
        **{name: whole(lines) for name, lines in run_lines.items()},
    }
    if games["known_on"].notna().any():
        columns |= {"outcome": games["outcome"], "profit": games["profit"].round(2)}
    return pa.table({name: pa.array(values, from_pandas=True) for name, values in columns.items()})
