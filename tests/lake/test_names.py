import pytest

from sportlake.lake.errors import UsageError
from sportlake.lake.names import Names

PITCHERS = Names(
    "pitcher",
    {
        "curvj001": ["José Curvéball Jr."],
        "sinka001": ["A.J. O'Sinker"],
        "slidl001": ["Lefty Slider"],
        "slidr001": ["Righty Slider"],
        "slidm001": ["Mop-Up Sliderson"],
        "twinp001": ["Pat Twin"],
        "twinp002": ["Pat Twin"],
        605400: [None],
    },
)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("jose curveball", "curvj001"),
        ("Curveball Jr., José", "curvj001"),
        ("J.Curveball", "curvj001"),
        ("curvball", "curvj001"),
        ("AJ OSinker", "sinka001"),
        ("a. j. o’sinker", "sinka001"),
        ("L. Slider", "slidl001"),
        ("mopup sliderson", "slidm001"),
        ("TWINP002", "twinp002"),
        ("605400", 605400),
    ],
)
def test_a_name_is_found_as_people_type_it(typed, expected):
    assert PITCHERS.one(typed) == expected


def test_a_whole_word_outranks_the_beginning_of_a_longer_one():
    assert PITCHERS.matches("slider") == ["slidl001", "slidr001"]


def test_namesakes_are_listed_and_never_guessed():
    with pytest.raises(UsageError, match=r"Pat Twin \(twinp001\), Pat Twin \(twinp002\)"):
        PITCHERS.one("pat twin")


def test_an_unknown_name_gets_suggestions():
    with pytest.raises(UsageError, match=r"No pitcher is called 'Left Glide'\. Closest: Lefty"):
        PITCHERS.one("Left Glide")


def test_slips_can_be_refused():
    assert PITCHERS.matches("Lefty Glider") == ["slidl001"]
    assert PITCHERS.matches("Lefty Glider", slips=False) == []


def test_punctuation_alone_matches_nobody():
    assert PITCHERS.matches(" ., ") == []
