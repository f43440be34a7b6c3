import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sportlake.jobs.retrosheet.grammar import parse_play
from sportlake.jobs.retrosheet.play import OUT, STAYS, BadPlay, Kind
from sportlake.jobs.retrosheet.playbook import Playbook

PIECES = [*"SDTHEKWCIB123456789()/.;-X+#!", "FC", "SB", "CS", "PO", "(UR)", "/GDP", "/TH", "é"]
ALMOST_PLAYS = st.lists(st.sampled_from(PIECES), max_size=9).map("".join)


@pytest.mark.parametrize(
    ("text", "outs", "putouts", "assists"),
    [
        ("K+WP.BX3(E2/TH)(2)", 1, "2", ""),
        ("46(1)3/G/DP/RINT", 2, "63", "46"),
        ("9(B)94(1)", 2, "94", "9"),
        ("99", 1, "", ""),
        ("CS2(299)", 1, "", ""),
        ("K+CS2(24)/DP", 2, "24", "2"),
        ("PO1(13434)", 1, "4", "134"),
        ("S8.BX2(8E4)", 0, "", "8"),
        ("S8.BX2(8U3)", 1, "3", "8"),
    ],
)
def test_fielders_are_credited_with_the_outs_they_make(text, outs, putouts, assists):
    play = parse_play(text)
    assert (play.destination.count(OUT), play.putouts, play.assists) == (outs, putouts, assists)


def test_interference_on_a_double_play_is_a_force_but_no_gdp():
    play = parse_play("46(1)3/G/DP/RINT")
    assert play.forced == 1 << 1
    assert "dp" in play.flags
    assert "gdp" not in play.flags


@pytest.mark.parametrize(
    ("text", "destinations"),
    [
        ("PO3(E2)/TH).3-H;1-2", [STAYS, 2, STAYS, 4]),
        ("OA/G6.2-H(E2/TH)(UR);1-3", [STAYS, 3, 5, STAYS]),
        ("SBH(TUR);SB2", [STAYS, 2, STAYS, 6]),
        ("CSH(2E5).3-3", [STAYS, STAYS, STAYS, 3]),
        ("K+PB.B-1", [1, STAYS, STAYS, STAYS]),
        ("54(1)/FO", [1, OUT, STAYS, STAYS]),
    ],
)
def test_runners_end_where_the_text_puts_them(text, destinations):
    assert parse_play(text).destination == destinations


@pytest.mark.parametrize("text", ["s8/l8.1-3", "S8!/L8+.1-3", "S8?/L8.1-3 "])
def test_case_and_remarks_do_not_change_a_play(text):
    assert parse_play(text) == parse_play("S8/L8.1-3")


@pytest.mark.parametrize(
    ("text", "trajectory"),
    [("8", "F"), ("63", "G"), ("S8", ""), ("8/L/SF", "L"), ("13/SH/BP", "G"), ("K/BF", "")],
)
def test_a_trajectory_is_stated_or_follows_from_the_play(text, trajectory):
    assert parse_play(text).trajectory == trajectory


@pytest.mark.parametrize(
    ("text", "types"),
    [("E6", "F"), ("E6/TH", "T"), ("6E3", "D"), ("PO1(E1)", "T"), ("SB2.1-H(E2/TH)(E8)", "TD")],
)
def test_errors_are_typed(text, types):
    assert parse_play(text).error_types == types


@pytest.mark.parametrize(
    "text", ["S8.BX2(9-6)", "6-3", "", "Q", "S8.4-H", "SB1", "CS2", "E", "S8(", "WP.B-1", "8" * 999]
)
def test_malformed_plays_are_refused_and_never_guessed(text):
    with pytest.raises(BadPlay):
        parse_play(text)


@settings(max_examples=1500)
@given(st.one_of(ALMOST_PLAYS, st.text(max_size=12)))
def test_any_text_is_either_a_play_or_reported(text):
    book = Playbook([text])
    assert (book.plays["kind"][0] in list(Kind)) != (0 in book.faults) or text.upper() == "NP"
    with contextlib.suppress(BadPlay):
        play = parse_play(text)
        assert play.ends_turn == (play.destination[0] != STAYS)
        assert len(play.errors) == len(play.error_types)
