"""The house rules. Bets settle from `games`, never from the scores in an odds file."""

from __future__ import annotations

import numpy as np
import pandas as pd

from sportlake.lake.reader import Lake
from sportlake.training.betting.prices import decimal_odds

HOUSE_RULES = (
    "A moneyline bet stands on any official game, however short, and a tie is a push. A run-line "
    "bet needs the scheduled innings, less the last half when the side batting last is ahead. "
    "Bets on a suspended game stand if it ends by the next day, or at any time in the postseason. "
    "Forfeits and games without a decision are void. A push or a void bet returns the stake and "
    "is left out of ROI."
)


def results(lake: Lake) -> pd.DataFrame:
    """What settling needs to know of every game."""
    return lake.query(
        """
        select game_id, known_on is null as unplayed, home_score - away_score as margin,
            status = 'final' and (game_type <> 'regular' or known_on <= game_date + 1) as stands,
            coalesce(
                outs >= 6 * coalesce(scheduled_innings, 9) - if(
                    if(home_bats_first, away_score > home_score, home_score > away_score), 3, 0
                ),
                innings >= coalesce(scheduled_innings, 9),
                true
            ) as full_length
        from games
        """
    )


def settle(bets: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """`bets` with an `outcome` (won, lost, push, void; null while unplayed) and a `profit`.

    A bet has `game_id`, `market`, `side`, `handicap` (its own side's), `line` and `stake`.
    """
    game = games.set_index("game_id").reindex(bets["game_id"])
    margin = game["margin"].astype(float).to_numpy()
    lead = np.where(bets["side"] == "home", margin, -margin) + bets["handicap"].to_numpy(float)
    stands, full_length, unplayed = (
        game[name].astype(float).to_numpy() == 1 for name in ("stands", "full_length", "unplayed")
    )
    counts = stands & (full_length | (bets["market"] == "moneyline").to_numpy())

    outcome = np.select([~counts, lead > 0, lead < 0], ["void", "won", "lost"], "push")
    returned = np.select([outcome == "won", outcome == "lost"], [decimal_odds(bets["line"]), 0], 1)
    return bets.assign(
        outcome=np.where(unplayed, None, outcome),  # type: ignore[call-overload]
        profit=np.where(unplayed, np.nan, bets["stake"] * (returned - 1)),
    )
