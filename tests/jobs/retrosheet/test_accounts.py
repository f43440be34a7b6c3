"""Event files as they really arrive: damaged, cut off, repeated or saved another way."""

import os
import random

import pytest

FIRST, SECOND = "HHH202104010", "HHH202104020"


def ids(found):
    return [game["game_id"] for game in found.games]


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ("play,1,0,a2,??,,S8.BX2(9-6)", "unreadable play"),
        ("play,1,0,a2,??,S8", "needs 7 fields"),
        ("play,one,0,a2,??,,K", "the inning is not"),
        ("paly,1,0,a2,??,,K", "no such type"),
        ('sub,ax,"Player ax",0,1,99', "the position is not"),
        ("play,1,0,zz,??,,K", "not in the lineup"),
        ("play,1,0,a2,??,,K.2-3", "empty base"),
        ("play,1,0,a2,??,,S8", "two runners"),
        ("play,1,1,h1,??,,K", "does not follow from the outs"),
        ("radj,zz,2", "not in the game"),
    ],
)
def test_a_bad_game_is_set_aside_whole_with_its_line(retro, record, reason):
    bad = retro.account("S8", record, "K*3")
    found = retro.read(bad + retro.account("K*3", game_id=SECOND))
    [issue] = found.issues
    assert (issue.file, issue.line) == ("retrosheet/2021HHH.EVA", bad.split("\n").index(record) + 1)
    assert reason in issue.reason
    assert FIRST in issue.reason
    assert {row["game_id"] for row in found.games + found.events + found.batting_lines} == {SECOND}


def test_a_file_cut_off_anywhere_is_never_a_shorter_game(retro):
    text = retro.account("HR", "K*53", "63/G6")
    end = text.index("data")
    for length in [*range(20, end, 97), *range(end - 8, end)]:
        found = retro.read(text[:length])
        assert (found.games, len(found.issues)) == ([], 1), length


def test_a_finished_game_needs_no_earned_run_records(retro):
    found = retro.read(retro.account("HR", "K*54").partition("data")[0])
    assert (found.games[0]["innings"], found.pitching["h1"]["er"], found.issues) == (9, 1, [])


def test_the_scorers_earned_runs_are_used(retro):
    assert retro.read(retro.account("HR", "data,er,h1,0")).pitching["h1"]["er"] == 0


def test_the_same_game_twice_counts_once(retro):
    text = retro.account("K*3")
    copy = text.replace("\n", "\r\n") + "\r\n"
    found = retro.read({"retrosheet/2021HHH.EVA": text, "retrosheet/a.zip/2021HHH.EVA": copy})
    assert (len(found.events), found.issues) == (3, [])


def test_of_two_versions_the_newer_wins_and_the_older_is_reported(retro):
    old, new = "retrosheet/old/2021HHH.EVA", "retrosheet/new/2021HHH.EVA"
    found = retro.read({old: retro.account("K"), new: retro.account("HR")})
    assert found.games[0]["away_score"] == 1
    assert [(issue.file, new in issue.reason) for issue in found.issues] == [(old, True)]


def test_a_damaged_newer_copy_does_not_lose_the_game(retro):
    text = retro.account("K*9")
    found = retro.read({"retrosheet/a/2021HHH.EVA": text, "retrosheet/b/2021HHH.EVA": text[:-60]})
    assert (len(found.events), len(found.issues)) == (9, 1)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode() + b"\x1a",
        lambda text: text.replace("\n", "\n\n").rstrip(),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("Player a2", "Peña, Jr.").encode("latin-1"),
        lambda text: text.replace("Player a2", "Peña"),
        lambda text: text.replace("start,a2", 'com,"unclosed, "quote\nstart,a2'),
        lambda text: (
            text.replace(",0,2,2", ",0,2,2 ").replace("CX", '"CX"').replace("play", "PLAY")
        ),
    ],
)
def test_a_file_saved_another_way_gives_the_same_rows(retro, save):
    text = retro.account("01,CX,S8", "K*3")
    assert retro.read(save(text)) == retro.read(text)


def test_the_id_decides_the_game_number_and_a_disagreement_is_reported(retro):
    found = retro.read(retro.account("K", game_id="HHH202104011", info=["number,0"]))
    assert found.games[0]["game_number"] == 1
    assert found.issues[0].reason.startswith("game number: HHH202104011")


def test_a_file_not_named_for_a_year_gives_each_season_its_own_games(retro):
    text = retro.account("K") + retro.account("K", game_id="HHH202204010")
    found = retro.read({"retrosheet/mine.eva": text}, season=2022)
    assert (ids(found), found.issues) == (["HHH202204010"], [])


@pytest.mark.parametrize("text", ["", "\n", "not an event file\n", "id\n", "id,\nplay\n"])
def test_a_file_with_no_game_gives_none(retro, text):
    found = retro.read(text)
    assert (found.games, bool(found.issues)) == ([], bool(text.strip()))


def damage(text, rng):
    at, lines = rng.randrange(len(text)), text.split(b"\n")
    line = rng.randrange(len(lines))
    return rng.choice(
        [
            text[:at] + bytes([rng.randrange(256)]) + text[at + 1 :],
            text[:at] + bytes([rng.choice(b"0123456789,()-X.\n")]) + text[at + 1 :],
            text[:at] + text[at + rng.randrange(60) :],
            b"\n".join(lines[:line] + lines[line + 1 :]),
            b"\n".join([*lines[:line], rng.choice(lines), *lines[line:]]),
        ]
    )


@pytest.mark.parametrize("seed", range(int(os.environ.get("SPORTLAKE_FUZZ_ROUNDS", 4))))
def test_damaged_games_are_each_read_soundly_or_reported(retro, seed):
    rng, files = random.Random(seed), {}
    for day in range(1, 29):
        for month in range(4, 8):
            text = retro.random_game(rng.random(), f"HHH2021{month:02}{day:02}0").text.encode()
            files[f"retrosheet/2021-{month}-{day}.eva"] = damage(damage(text, rng), rng)
    found = retro.read(files)
    assert len(found.games) + len({issue.file for issue in found.issues}) >= len(files)
    assert all(event["outs_ct"] + event["event_outs_ct"] <= 3 for event in found.events)
    runs = sum(game["away_score"] + game["home_score"] for game in found.games)
    assert runs == sum(line["r"] for line in found.batting_lines)
    assert runs == sum(line["r"] for line in found.pitching_lines)
    for lines in (found.batting_lines, found.pitching_lines):
        assert len({(row["game_id"], row["team"], row["player_id"]) for row in lines}) == len(lines)
        assert all(row["hr"] <= row["h"] <= row["pa"] for row in lines)
