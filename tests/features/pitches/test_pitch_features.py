import random
from datetime import date, timedelta

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pytest

from sportlake.features.pitches import pitch_features, pitcher_arsenal, pitcher_trend
from sportlake.features.pitches.columns import COLUMNS
from sportlake.features.pitches.replay import supposed_pitches
from sportlake.features.pitches.season import season_features
from sportlake.jobs.pitches import PITCHES

MAY = date(2024, 5, 1)
NO_LAST_SEASON = PITCHES.schema.empty_table()
KNOWN_BEFORE = [column.name for column in COLUMNS if column.known != "after"]
PLAIN = {
    **{"game_pk": 1, "at_bat_number": 1, "pitch_number": 1, "season": 2024, "inning": 1},
    **{"game_type": "regular", "home_team": "BOS", "away_team": "NYA", "home_batting": False},
    **{"pitcher": 11, "pitcher_id": "p11", "batter": 21, "p_throws": "R", "stand": "R"},
    **{"balls": 0, "strikes": 0, "pitch_type": "FF", "description": "ball", "release_speed": 90.0},
    **{"plate_x": 0.0, "plate_z": 2.5, "sz_top": 3.5, "sz_bot": 1.5},
}


def pitch(day=0, **changes):
    played = MAY + timedelta(day)
    return PLAIN | {"game_pk": day + 1, "game_date": played, "known_on": played} | changes


def table_of(pitches):
    return pa.Table.from_pylist(pitches, PITCHES.schema)


def features(*pitches):
    return season_features(table_of(list(pitches)), NO_LAST_SEASON).to_pylist()


def outcome(draw):
    return {
        "pitch_type": draw.choice(["FF", "FF", "SL", "CH", "CU", "SI", "FC", "ST", "KN", None]),
        "description": draw.choice(["ball", "foul", "swinging_strike"]),
        "event": draw.choice([None, "single", "strikeout"]),
        **{name: draw.random() for name in ("plate_x", "plate_z", "sz_top", "sz_bot")},
        **{name: draw.random() for name in ("release_speed", "release_pos_x", "release_pos_z")},
        **{name: 100 * draw.random() for name in ("pfx_x", "pfx_z", "launch_speed")},
    }


def random_season(draw):
    return [
        pitch(day, at_bat_number=turn, pitch_number=number, strikes=number - 1)
        | {"pitcher": 11 + turn // 5, "batter": 21 + turn % 3, "stand": "LRR"[turn % 3]}
        | outcome(draw)
        for day in range(4)
        for turn in range(1, 9)
        for number in (1, 2, 3)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_features_do_not_change_with_the_pitch_itself_or_anything_later(seed):
    draw = random.Random(seed)
    pitches = random_season(draw)
    last = draw.randrange(len(pitches))
    full = season_features(table_of(pitches), NO_LAST_SEASON)
    cut = season_features(
        table_of([*pitches[:last], pitches[last] | outcome(draw)]), NO_LAST_SEASON
    )
    assert cut.select(KNOWN_BEFORE).equals(full.slice(0, last + 1).select(KNOWN_BEFORE))


def test_the_zone_is_the_batters_earlier_average():
    rows = features(pitch(sz_top=3.0), pitch(pitch_number=2, sz_top=4.0), pitch(1, sz_top=9.0))
    assert [row["zone_top"] for row in rows] == [None, 3.0, 3.5]


def test_one_game_of_a_double_header_does_not_feed_the_other():
    assert [row["zone_top"] for row in features(pitch(), pitch(game_pk=50))] == [None, None]


def test_a_suspended_game_counts_from_its_completion():
    suspended = pitch(sz_top=3.0, known_on=MAY + timedelta(2))
    rows = features(suspended, pitch(1, sz_top=4.0), pitch(2, sz_top=5.0), pitch(3))
    assert [row["zone_top"] for row in rows] == [None, None, 4.0, 4.0]
    assert features(suspended, pitch(3))[1]["zone_top"] == 3.0


def test_lineup_slots_survive_intentional_walks_and_unfinished_at_bats():
    turns = [
        (1, 1, 21, "single"),
        (1, 3, 23, "field_out"),  # number 2 was walked without a pitch
        (1, 4, 24, "truncated_pa"),
        (2, 5, 34, "field_out"),  # a pinch hitter takes the turn again
        (2, 6, 25, "field_out"),
        (5, 20, 29, "field_out"),  # innings are missing
    ]
    names = ("inning", "at_bat_number", "batter", "event")
    rows = features(*(pitch(**dict(zip(names, turn, strict=True))) for turn in turns))
    assert [row["lineup_slot"] for row in rows] == [1, 3, 4, 4, 5, None]


def test_workload_and_previous_pitches_restart_with_each_pitcher():
    starter = [pitch(at_bat_number=turn, pitch_type="SL") for turn in range(1, 11)]
    *_, tenth, relief = features(*starter, pitch(at_bat_number=11, pitcher=12))
    names = ("pitch_count", "times_through_order", "previous1_type")
    assert [[row[name] for name in names] for row in (tenth, relief)] == [
        [9, 2, "SL"],
        [0, 1, None],
    ]


def test_priors_follow_the_mix_the_count_and_the_location():
    slider = {"pitch_type": "SL", "strikes": 2, "plate_x": 1.0}
    history = [
        pitch(at_bat_number=turn, **slider if turn % 4 == 0 else {}) for turn in range(1, 201)
    ]
    row = features(*history, pitch(1, strikes=2))[-1]
    assert [row[f"option{number}_type"] for number in (1, 2, 3)] == ["FF", "SL", None]
    assert row["option2_share"] == pytest.approx(0.25, abs=0.01)
    assert row["option1_count_lift"] < 0 < row["option2_count_lift"]
    assert (row["option1_x"], row["option2_x"]) == pytest.approx((0, 1), abs=0.1)


def test_a_catchers_taste_for_repeats_carries_over_to_another_pitcher():
    def at_bats(catcher, pairs, first_turn):
        return [
            pitch(at_bat_number=turn, pitch_number=number, catcher=catcher, pitch_type=kind)
            | {"pitcher": 100 + turn}
            for turn in range(first_turn, first_turn + 200)
            for number, kind in enumerate(pairs[turn % 2].split(), 1)
        ]

    history = at_bats(1, ["FF FF", "SL SL"], 1) + at_bats(2, ["FF SL", "SL FF"], 201)
    repeater, changer = (
        features(*history, pitch(1, catcher=catcher), pitch(1, catcher=catcher, pitch_number=2))[-1]
        for catcher in (1, 2)
    )
    assert repeater["option1_type"] == changer["option1_type"] == "FF"
    assert repeater["option1_catcher_lift"] > 0.1 > -0.1 > changer["option1_catcher_lift"]


def test_the_latest_pitches_fade_and_start_again_each_game():
    strike = pitch(description="called_strike")
    quiet = [pitch(pitch_number=number, description="foul") for number in range(2, 8)]
    rows = features(strike, *quiet, pitch(1))
    faded = [rows[index]["option1_latest_success"] for index in (3, 6, 7)]
    assert faded == pytest.approx([0.5, 0.25, 0])


def test_run_is_towards_the_arms_side_for_either_hand():
    right, left = ({"pitcher": 1, "pfx_x": -1.0}, {"pitcher": 2, "pfx_x": 1.0, "p_throws": "L"})
    rows = features(
        *(
            pitch(day, at_bat_number=arm["pitcher"], **arm)
            for day in (0, 1)
            for arm in (right, left)
        )
    )
    assert [row["option1_run"] for row in rows[2:]] == pytest.approx([1, 1])


def test_a_supposed_pitch_has_the_features_that_it_gets_when_thrown():
    pitches = random_season(random.Random(0))
    case, day = {"stand": "R", "balls": 0, "strikes": 2}, MAY + timedelta(9)
    (supposed,) = supposed_pitches(table_of(pitches), NO_LAST_SEASON, 12, day, [case])
    again = [row | {"game_pk": 99, "game_date": day, "known_on": day} for row in pitches[-24:]]
    compared = [name for name in KNOWN_BEFORE if name not in ("game_pk", "fold")]
    thrown = season_features(table_of(pitches + again), NO_LAST_SEASON)
    assert supposed.select(compared).to_pylist()[-1] == thrown.select(compared).to_pylist()[-1]
    assert pc.unique(supposed["strikes"]).to_pylist() == [2]


def test_a_new_season_starts_from_the_last_ones_mix():
    old = [
        pitch(-365, game_pk=9, season=2023, at_bat_number=n, pitch_type="KN") for n in range(1, 50)
    ]
    (row,) = pitch_features(ds.dataset(table_of([*old, pitch()])), 2024).to_pylist()
    assert (row["option1_type"], features(pitch())[0]["option1_type"]) == ("KN", None)


def test_the_arsenal_holds_the_season_entering_each_day(frame):
    whiff = {"description": "swinging_strike", "plate_x": 2.0, "release_speed": 94.0}
    pitches = [
        pitch(-9, game_type="spring"),
        pitch(0, description="foul"),
        pitch(0, pitch_number=2, pitch_type="SL"),
        pitch(5, **whiff),
        pitch(7, known_on=None),
    ]
    rows = pitcher_arsenal(frame(PITCHES, pitches)).collect()
    fastballs = {
        (row.date - MAY).days: (
            row.pitches,
            round(row.usage, 2),
            row.speed,
            row.zone_rate,
            row.whiff_rate,
        )
        for row in rows
        if row.pitch_type == "FF"
    }
    before, after = (1, 0.5, 90, 1, 0), (2, 0.67, 92, 0.5, 0.5)
    assert fastballs == dict.fromkeys(range(1, 6), before) | dict.fromkeys(range(6, 36), after)
    assert len(rows) == 2 * len(fastballs)


def test_the_trend_sets_recent_outings_against_the_season(frame):
    pitches = [pitch(0, release_speed=96.0), pitch(20, release_speed=92.0), pitch(25)]
    rows = {row.date: row for row in pitcher_trend(frame(PITCHES, pitches)).collect()}
    entering = rows[MAY + timedelta(25)]
    assert (entering.player_id, entering.fastball_speed, entering.fastball_speed_trend) == (
        "p11",
        92,
        -2,
    )
    assert MAY not in rows
