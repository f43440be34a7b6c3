"""What `game_features` takes straight from the sources: the game, weather, prices and result."""

from __future__ import annotations

import pyarrow as pa

from sportlake.features.elo import SIDES
from sportlake.features.timeline import Feature, feature
from sportlake.lake.table import DATE, FLAG, INT, REAL, TEXT, Known


def copied(source: str, known: Known, kind: pa.DataType, **descriptions: str) -> list[Feature]:
    """Columns of a source. A name starting with `side_` stands for a home and an away column."""
    return [
        feature(column, words.format(side), f"{source}.{column}", kind, known)
        for name, words in descriptions.items()
        for side in (SIDES if name.startswith("side_") else [""])
        for column in [name.replace("side", side, 1) if side else name]
    ]


GAME = [
    *copied("games", "morning", TEXT, game_id="Retrosheet's id of the game."),
    *copied("games", "morning", INT, season="The season."),
    *copied("games", "morning", DATE, game_date="The local date on which the game starts."),
    *copied(
        "games",
        "morning",
        TEXT,
        game_type="`regular`, or the round of the postseason.",
        side_team="The {} team.",
        side_starter_id="The {} team's listed starter.",
        side_starter_name="The name of the {} starter.",
        side_starter_hand="The {} starter's hand: L or R.",
        park_id="Retrosheet's id of the park.",
        day_night="`day` or `night`.",
    ),
    *copied(
        "games",
        "morning",
        INT,
        game_number="0 for a single game, 1 or 2 in a double header.",
        scheduled_innings="9, or 7 in some double headers.",
    ),
    *copied("games", "morning", FLAG, designated_hitter="Whether the designated hitter is in use."),
]

WEATHER = [
    *copied("weather", "morning", TEXT, roof="`open`, `retractable` or `dome`."),
    *copied(
        "weather",
        "morning",
        REAL,
        yesterday_high_c="Yesterday's highest temperature near the park.",
        yesterday_low_c="Yesterday's lowest temperature.",
        yesterday_precipitation_mm="Yesterday's rain and melted snow.",
        yesterday_wind_kmh="Yesterday's mean wind speed.",
    ),
    *copied("weather", "first_pitch", FLAG, indoors="Whether the game is played under a roof."),
    *copied(
        "weather",
        "first_pitch",
        REAL,
        game_temperature_c="The temperature at game time.",
        game_wind_kmh="The wind speed at game time.",
    ),
    *copied("weather", "first_pitch", TEXT, game_wind_direction="Where it blows, such as `tocf`."),
    *copied(
        "weather",
        "after",
        REAL,
        high_c="The day's highest temperature near the park.",
        low_c="The day's lowest temperature.",
        precipitation_mm="The day's rain and melted snow.",
        wind_kmh="The day's mean wind speed.",
    ),
]


def _prices(moment: str, when: str, known: Known) -> list[Feature]:
    prices = {
        f"side_{moment}": f"The {{}} team's {when} moneyline, American.",
        f"home_{moment}_prob": f"The chance of a home win at the {when} line, less the margin.",
        f"{moment}_margin": f"The bookmaker's margin in the {when} moneylines.",
        f"total_{moment}": f"The {when} over/under, in runs.",
        f"over_{moment}": f"The {when} price of the over.",
        f"under_{moment}": f"The {when} price of the under.",
        f"over_{moment}_prob": f"The chance of the over at its {when} prices, less the margin.",
    }
    return copied("odds", known, REAL, **prices)


ODDS = [
    *_prices("open", "opening", "morning"),
    *_prices("close", "closing", "first_pitch"),
    *copied(
        "odds",
        "first_pitch",
        REAL,
        run_line="The home team's closing handicap, in runs.",
        side_run_line="The {} price on the run line.",
        home_cover_prob="The chance that the home team covers the run line, less the margin.",
        line_move="`home_close_prob` less `home_open_prob`.",
        total_move="`total_close` less `total_open`.",
    ),
]

RESULT = [
    *copied("games", "after", TEXT, status="`final` once the game has been played out."),
    *copied("games", "after", DATE, known_on="The day on which the game ended; null until then."),
    *copied(
        "games",
        "after",
        INT,
        side_score="Runs of the {} team.",
        innings="Innings begun.",
        outs="Outs made by both teams.",
        attendance="Paid attendance.",
    ),
    feature(
        "home_win",
        "1 if the home team won and 0 if it lost; null for a tie, a forfeit or an unfinished game.",
        "if(games.status = 'final', int(games.winner = games.home_team), null)",
        INT,
        "after",
    ),
]
