import random
from datetime import date, timedelta

import pytest

from sportlake.features.timeline import each_morning, faded_total, feature

SCHEMA = (
    "season int, game_date date, known_on date, game_id string, team string, game_type string,"
    " worth double"
)
FADED = [feature("faded", "", faded_total("worth", half_life=40))]


def mornings(spark, rows):
    games = spark.createDataFrame(rows, SCHEMA)
    found = each_morning(games, games, games, key="team", features=FADED).collect()
    return {(row.team, row.date): row.faded for row in found}


def line(day, worth, team="A", number=0, delay=0):
    return (day.year, day, day + timedelta(delay), f"{day}{number}", team, "regular", worth)


def test_a_line_loses_half_its_weight_each_half_life_in_any_era(spark):
    starts = [date(1871, 5, 1), date(2090, 5, 1)]
    rows = [line(day + timedelta(n), 8.0 * (n == 0), str(day)) for day in starts for n in (0, 80)]
    found = mornings(spark, rows)
    for day in starts:
        faded = [found[str(day), day + timedelta(n)] for n in (0, 40, 80)]
        assert faded == pytest.approx([0, 4, 2])


def test_float_totals_keep_their_bits_when_rows_are_shuffled_and_later_games_removed(spark):
    chance, cut = random.Random(0), date(2019, 4, 15)
    rows = [
        line(date(year, 4, day), chance.gauss(0, 1e3), team, number, chance.choice([0, 0, 5]))
        for year in (2018, 2019)
        for day in range(1, 30)
        for team in "AB"
        for number in range(3)
    ]
    known = [row if row[2] < cut else (*row[:2], None, *row[3:]) for row in rows if row[1] <= cut]
    chance.shuffle(known)

    def so_far(found):
        return {key: value for key, value in found.items() if key[1] <= cut}

    then = so_far(mornings(spark, known))
    assert ("A", cut) in then
    assert then == so_far(mornings(spark, rows))
