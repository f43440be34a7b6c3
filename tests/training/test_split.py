from datetime import date, timedelta

import pyarrow as pa
import pytest
from deltalake import write_deltalake

from sportlake.lake import Lake
from sportlake.lake.errors import UsageError
from sportlake.training.split import split_by_time
from sportlake.training.stream import Stream


def seasons(folder, *lengths):
    days = [date(2010 + s, 4, 1) + timedelta(d) for s, n in enumerate(lengths) for d in range(n)]
    write_deltalake(folder / "t", pa.table({"day": days}))
    return Stream(Lake(folder).snapshot("t"))


def test_the_parts_follow_one_another_and_hold_every_row(tmp_path):
    split = split_by_time(seasons(tmp_path, 50, 50), "day", date(2011, 4, 11), valid_share=0.25)
    parts = [p.collect(["day"])["day"].to_pylist() for p in (split.train, split.valid, split.test)]
    assert [len(part) for part in parts] == [45, 15, 40]
    assert max(parts[0]) < min(parts[1]) <= max(parts[1]) < min(parts[2])


@pytest.mark.parametrize(
    ("lengths", "test_from"),
    [((50, 50, 50), date(2012, 4, 1)), ((50,), date(2010, 5, 11)), ((1, 1, 48), date(2012, 5, 9))],
)
def test_the_default_test_is_the_last_season_or_else_the_last_fifth(tmp_path, lengths, test_from):
    assert split_by_time(seasons(tmp_path, *lengths), "day").test_from == test_from


@pytest.mark.parametrize(("year", "part"), [(2009, "train"), (2012, "test")])
def test_a_date_outside_the_rows_is_refused_with_their_range(tmp_path, year, part):
    with pytest.raises(UsageError, match=f"nothing to {part} on.*2010-04-01 to 2010-04-10"):
        split_by_time(seasons(tmp_path, 10), "day", date(year, 1, 1))
