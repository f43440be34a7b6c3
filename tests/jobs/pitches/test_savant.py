import io
from datetime import date

import pyarrow.csv
import pyarrow.parquet
import pytest

from sportlake.jobs.pitches import cut, seasons_of
from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile


def reasons(issues, kind):
    return [(issue.line, issue.reason) for issue in issues if issue.reason.startswith(kind)]


def test_a_pitch_is_linked_to_its_game_and_players_and_a_rookie_is_kept(savant, read):
    (pitch,), _ = read(savant({"batter": 99, "on_2b": 5}))
    assert (pitch["game_id"], pitch["away_team"], pitch["day_night"]) == (
        "BOS202405010",
        "NYA",
        "night",
    )
    assert (pitch["pitcher_id"], pitch["batter_id"]) == ("known11", "mlbam99")
    assert (pitch["on_1b"], pitch["on_2b"], pitch["home_batting"]) == (False, True, False)


def test_overlapping_downloads_give_one_row_a_pitch_from_the_newest(savant, read):
    older = savant({"pitch_number": 2}, {"pitch_number": 1})
    newer = savant({"pitch_number": 3}, {"pitch_number": 2, "pitch_type": "ST"}, name="b.csv")
    pitches, _ = read(older, newer)
    assert [(p["pitch_number"], p["pitch_type"]) for p in pitches] == [
        (1, "FF"),
        (2, "ST"),
        (3, "FF"),
    ]


def test_a_raw_export_with_a_bom_nulls_and_repeated_columns_reads_like_a_clean_file(savant, read):
    clean = savant({"release_speed": ""})
    header, row = clean.read_text().splitlines()
    raw = (
        f"\ufeff{header},pitcher,new_in_2030\n{row.replace(',,,,', ',null,null,null,null')},11,x\n"
    )
    assert read(RawFile.holding(clean.name, raw.encode())) == read(clean)


def test_parquet_reads_like_csv(savant, read):
    clean, content = savant({"on_1b": 7}, {"pitch_number": 2}), io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.csv.read_csv(io.BytesIO(clean.content)), content)
    assert read(RawFile.holding("a.parquet", content.getvalue()))[0] == read(clean)[0]


def test_a_missing_required_column_is_named(savant, read):
    content = savant({}).content.replace(b"plate_z", b"other")
    with pytest.raises(InputError, match="plate_z"):
        read(RawFile.holding("a.csv", content))


def test_a_file_whose_dates_are_all_unreadable_is_refused(savant):
    with pytest.raises(InputError, match="game_date"):
        seasons_of(savant({"game_date": "soon"}))


def test_an_impossible_count_is_set_aside_with_its_line(savant, read):
    pitches, issues = read(savant({}, {"pitch_number": 2, "balls": 4}))
    assert len(pitches) == 1
    assert reasons(issues, "impossible") == [(3, "impossible count: 4-0")]


def test_a_date_in_pitch_type_never_becomes_a_class(savant, read):
    (pitch,), issues = read(savant({"pitch_type": "160421_181540"}))
    assert pitch["pitch_type"] is None
    assert len(reasons(issues, "not a pitch type")) == 1


def test_automatic_calls_are_not_pitches(savant, read):
    pitches, _ = read(savant({"description": "automatic_ball"}, {"pitch_number": 2, "balls": 1}))
    assert [pitch["pitch_number"] for pitch in pitches] == [2]


def test_spring_training_is_labelled_and_never_linked(savant, read):
    (pitch,), issues = read(savant({"game_type": "S"}))
    assert (pitch["game_type"], pitch["game_id"], issues) == ("spring", None, [])


def test_a_game_without_a_match_is_kept_and_reported(savant, read):
    (pitch,), issues = read(savant({"home_team": "ATH"}))
    assert (pitch["game_id"], pitch["home_team"]) == (None, "OAK")
    assert len(reasons(issues, "no matching game")) == 1


def test_a_double_header_is_told_apart_by_its_starters(savant, read):
    games = [
        {"game_id": "BOS202405011", "game_number": 1, "home_starter_id": "known12"},
        {"game_id": "BOS202405012", "game_number": 2, "home_starter_id": "known11"},
    ]
    pitches, _ = read(savant({}, {"game_pk": 701, "pitcher": 12}), games=games)
    assert [pitch["game_id"] for pitch in pitches] == ["BOS202405012", "BOS202405011"]


@pytest.mark.parametrize(
    ("game", "known_on"),
    [
        ({"known_on": date(2024, 7, 4)}, date(2024, 7, 4)),
        ({"known_on": None, "status": "suspended"}, None),
        ({"known_on": None, "status": "scheduled"}, date(2024, 5, 1)),
    ],
)
def test_pitches_are_known_when_their_game_ends(savant, read, game, known_on):
    assert read(savant({}), games=[game])[0][0]["known_on"] == known_on


def test_a_search_that_was_cut_off_is_reported(savant, read):
    innings = [{"inning": inning, "at_bat_number": inning} for inning in range(1, 10)]
    assert read(savant(*innings), games=[{"innings": 9}])[1] == []
    _, issues = read(savant(*innings[:7]), games=[{"innings": 9}])
    assert [issue.reason for issue in issues] == [
        "missing pitches: NYA at BOS on 2024-05-01 lacks inning 8, 9"
    ]


def test_from_2026_the_location_is_moved_back_to_the_front_of_the_plate(savant, read):
    # At 125 feet a second, half a plate takes 1/176 s: 0.03 feet across and 0.06 down.
    flight = {"vx0": 5.3, "vy0": -125, "vz0": -10.6, "ax": 0, "ay": 0, "az": 0}
    file = savant(
        flight | {"game_date": "2025-05-01"}, flight | {"game_date": "2026-05-01", "game_pk": 800}
    )
    assert [(p["plate_x"], p["plate_z"]) for p in read(file)[0]] == [(0.5, 2.5), (0.47, 2.56)]


def test_seasons_come_from_every_row_and_not_from_the_name(savant):
    dates = [{"game_date": day} for day in ("2024-05-01", "2019-05-01", "2024-05-02")]
    assert seasons_of(savant(*dates, name="2021.csv")) == [2019, 2024]
    assert seasons_of(savant()) == []


def test_a_cut_file_holds_only_earlier_days(savant, read):
    file = savant({}, {"game_date": "2024-05-02", "game_pk": 701})
    assert cut(file, date(2024, 5, 1)) is None
    kept = RawFile.holding(file.name, cut(file, date(2024, 5, 2)))
    assert read(kept)[0] == read(file)[0][:1]
