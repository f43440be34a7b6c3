"""The `odds` table."""

from __future__ import annotations

from sportlake.lake.table import DATE, REAL, SEASON, TEXT, Column, Known, Table, between

SIDES = ("home", "away")


def _prices_at(moment: str, known: Known) -> list[Column]:
    when = {"open": "opening", "close": "closing"}[moment]
    return [
        *(
            Column(f"{side}_{moment}", REAL, f"The {side} team's {when} moneyline.", known)
            for side in SIDES
        ),
        Column(
            f"home_{moment}_prob",
            REAL,
            f"The chance of a home win that the {when} moneylines imply, less the margin.",
            known,
        ),
        Column(f"{moment}_margin", REAL, f"The {when} moneylines' implied total, less 1.", known),
        Column(f"total_{moment}", REAL, f"The {when} over/under, in runs.", known),
        Column(f"over_{moment}", REAL, f"The {when} price of the over.", known),
        Column(f"under_{moment}", REAL, f"The {when} price of the under.", known),
        Column(
            f"over_{moment}_prob",
            REAL,
            f"The chance of the over that its {when} prices imply, less the margin.",
            known,
        ),
    ]


ODDS = Table(
    "odds",
    "Each game's betting lines. Prices are American: -150 stakes 150 to win 100.",
    key=["game_id"],
    columns=[
        Column("game_id", TEXT, "The game.", "morning"),
        SEASON,
        Column("game_date", DATE, "The day on which the game began.", "morning"),
        *_prices_at("open", "morning"),
        *_prices_at("close", "first_pitch"),
        Column("run_line", REAL, "The home team's closing handicap, in runs.", "first_pitch"),
        *(
            Column(f"{side}_run_line", REAL, f"The {side} price on the run line.", "first_pitch")
            for side in SIDES
        ),
        Column(
            "home_cover_prob",
            REAL,
            "The chance that the home team covers the run line, less the margin.",
            "first_pitch",
        ),
        Column("line_move", REAL, "`home_close_prob` less `home_open_prob`.", "first_pitch"),
        Column("total_move", REAL, "`total_close` less `total_open`.", "first_pitch"),
    ],
    checks=[between("home_open_prob", 0, 1), between("home_close_prob", 0, 1)],
)
