from datetime import date

import pytest

from sportlake.jobs.pitches import cut
from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile

FOLDER = "pitches/gid_2024_05_01_nyamlb_bosmlb_1"
CALLS = {"B": "Ball", "C": "Called Strike", "F": "Foul", "X": "In play, out(s)"}


def thrown(calls):
    return "".join(
        f'<pitch des="{CALLS[call]}" type="{call if call in "BX" else "S"}" pitch_type="SL" '
        'x="110" y="160" px="-0.4" pz="2.1"/>'
        for call in calls
    )


def at_bat(number, inside, outs=1, pitcher=11):
    return (
        f'<atbat num="{number}" o="{outs}" batter="21" stand="L" pitcher="{pitcher}" p_throws="R" '
        f'event="Groundout">{inside}</atbat>'
    )


def inning(top, number=1, name=None):
    content = f'<inning num="{number}"><top>{top}</top></inning>'
    return RawFile.holding(f"{FOLDER}/inning/{name or f'inning_{number}.xml'}", content.encode())


def test_the_count_is_rebuilt_as_before_each_pitch(read):
    pitches, _ = read(inning(at_bat(1, thrown("BCFFBX"))))
    counts = [(pitch["balls"], pitch["strikes"]) for pitch in pitches]
    assert counts == [(0, 0), (1, 0), (1, 1), (1, 2), (1, 2), (2, 2)]
    assert [pitch["event"] for pitch in pitches] == [None] * 5 + ["field_out"]
    last = pitches[-1]
    assert (last["pitch_type"], last["plate_x"], last["plate_z"]) == ("SL", -0.4, 2.1)
    assert (last["game_id"], last["description"]) == ("BOS202405010", "hit_into_play")


def test_the_count_is_the_same_when_type_holds_the_calls_own_code(read):
    calls = [
        ("Ball In Dirt", "*B"),
        ("Called Strike", "C"),
        ("Foul", "F"),
        ("In play, no out", "D"),
    ]
    inside = "".join(f'<pitch des="{call}" type="{code}"/>' for call, code in calls)
    last = read(inning(at_bat(1, inside)))[0][-1]
    assert (last["balls"], last["strikes"]) == (1, 2)


def test_runs_and_outs_during_an_at_bat_count_from_the_next_pitch(read):
    running = '<runner start="3B" end="" score="T"/><runner start="1B" end=""/>'
    pitches, _ = read(
        inning(at_bat(1, thrown("B") + running + thrown("X"), outs=2) + at_bat(2, thrown("X")))
    )
    assert [(p["away_score"], p["outs"]) for p in pitches] == [(0, 0), (1, 1), (1, 2)]


def test_pitches_before_a_change_in_mid_at_bat_belong_to_the_pitcher_who_left(read):
    change = '<action event="Pitching Substitution" b="1" s="0"/>'
    pitches, _ = read(inning(at_bat(1, thrown("X")) + change + at_bat(2, thrown("BX"), pitcher=12)))
    assert [pitch["pitcher"] for pitch in pitches] == [11, 11, 12]


def test_after_a_missing_inning_the_score_is_unknown(read):
    pitches, issues = read(inning(at_bat(1, thrown("X"))), inning(at_bat(20, thrown("X")), 3))
    assert [pitch["home_score"] for pitch in pitches] == [0, None]
    assert "lacks inning 2" in issues[0].reason


def test_the_game_is_named_by_any_of_its_other_files(read):
    about = RawFile.holding(f"{FOLDER}/linescore.xml", b'<game game_pk="700" game_type="R"/>')
    assert read(inning(at_bat(1, thrown("X"))), about)[0][0]["game_pk"] == 700


def test_a_game_without_an_id_is_not_counted_again_beside_savant(read, savant):
    pitches, _ = read(savant({}), inning(at_bat(1, thrown("BX")), name="inning_all.xml"))
    assert [(p["game_pk"], p["source"]) for p in pitches] == [(700, "savant"), (700, "gameday")]


def test_speed_and_movement_are_put_in_savants_terms(read):
    flight = 'x0="0" z0="6" vx0="0" vy0="-132" vz0="0" ax="10" ay="0" az="-32.174"'
    (pitch,), _ = read(inning(at_bat(1, f'<pitch des="Ball" type="B" pfx_x="5.4" {flight}/>')))
    # 53.1 feet at 132 a second take 0.402 s, and 10 x 0.402 x 0.402 / 2 is 0.81.
    assert (pitch["release_speed"], pitch["pfx_x"], pitch["pfx_z"]) == (90.0, 0.81, 0.0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'<!DOCTYPE a [<!ENTITY e "1">]><inning num="&e;"/>', "DOCTYPE"),
        ('<!DOCTYPE a [<!ENTITY e "1">]><inning num="&e;"/>'.encode("utf-16"), "unreadable XML"),
        (b"<a>" * 20 + b"</a>" * 20, "depth"),
        (b"<a>" * 100_000, "depth"),
        (b"<a>" + b" " * 2**23 + b"</a>", "limit of 8 MB"),
        (b"<game>\n<inning", "unreadable XML"),
    ],
    ids=["entity", "entity in UTF-16", "deep", "very deep", "large", "cut off"],
)
def test_xml_past_the_limits_is_refused_by_name(read, content, cause):
    with pytest.raises(InputError, match=f"inning_all.xml.*{cause}"):
        read(RawFile.holding(f"{FOLDER}/inning_all.xml", content))


def test_a_file_outside_a_game_folder_is_refused_with_the_fix(read):
    with pytest.raises(InputError, match="folder like gid_"):
        read(RawFile.holding("pitches/inning_all.xml", b"<game/>"))


def test_a_game_exists_from_the_next_morning():
    file = inning("")
    assert (cut(file, date(2024, 5, 1)), cut(file, date(2024, 5, 2))) == (None, file.content)
