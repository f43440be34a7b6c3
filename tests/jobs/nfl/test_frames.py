import pandas as pd
import pytest

from sportlake.lake import tabular

GAME = {"gameId": 2018090900}
PLAY = GAME | {"playId": 55}
GAMES = pd.DataFrame(
    [GAME | {"homeTeamAbbr": "ARI", "visitorTeamAbbr": "CLE", "gameTimeEastern": "16:25:00"}]
)
PLAYERS = pd.DataFrame({"nflId": [1, 2], "height": ["5-10", "76"], "birthDate": "1995-03-25"})
RUN = "(14:14) S.Player2 reported in as eligible.  R.Carrier left end to ARZ 36 for 6 yards."


def plays(description=RUN, **changes):
    situation = {"possessionTeam": "ARI", "yardlineSide": "ARI", "yardlineNumber": 30}
    return pd.DataFrame([PLAY | situation | {"playDescription": description} | changes])


@pytest.fixture
def frames(handoff):
    """Three frames of the `handoff` play and the ball, as the 2024 edition has them."""
    rows = handoff()
    players = pd.DataFrame(
        PLAY
        | {
            "nflId": rows.NflId,
            "displayName": rows.DisplayName,
            "club": rows.Team.map({"home": "ARI", "away": "CLE"}),
            "playDirection": "right",
        }
        | {name.lower(): rows[name] for name in ("X", "Y", "S", "Dis", "Dir")}
    )
    ball = players.head(1).assign(nflId=None, displayName="football", club="football")
    field = pd.concat([players, ball.astype({"nflId": float})])
    events = {1: "ball_snap", 2: "handoff", 3: "None"}
    return pd.concat([field.assign(frameId=n, event=event) for n, event in events.items()])


def as_in_2019(frames):
    sides = frames.club.map({"ARI": "home", "CLE": "away", "football": "ball"})
    rows = frames.assign(team=sides).drop(columns=["club", "playDirection"])
    return rows.rename(columns={"frameId": "frame.id"})


def test_frames_and_their_companions_give_the_same_rush_as_the_2020_layout(read, frames, handoff):
    found = read(week=frames, games=GAMES, plays=plays(prePenaltyYardsGained=6), players=PLAYERS)
    [rush], [expected] = found.rushes, read(train=handoff()).rushes
    for name in ("rusher_id", "yards", "yards_to_goal", "defense", "player_x", "grid", "pursuit"):
        assert rush[name] == expected[name]
    assert (rush["kickoff_slot"], rush["player_height"][:3]) == (1, [70, 76, None])
    assert (len(found.tracking), found.issues) == (69, [])
    ball = found.tracking[found.tracking.player_id == 0]
    assert (list(ball.event), list(ball.team)) == (["ball_snap", "handoff", None], [None] * 3)


def test_2019s_direction_is_inferred_from_where_the_teams_line_up(read, frames):
    left = frames.assign(x=120 - frames.x, y=53.3 - frames.y, dir=(frames.dir + 180) % 360)
    expected = read(week=frames, games=GAMES, plays=plays()).tracking
    for rows in (frames, left):
        found = read(game=as_in_2019(rows), games=GAMES, plays=plays())
        pd.testing.assert_frame_equal(found.tracking, expected)


def test_2019_frames_without_their_companions_say_what_is_missing(read, frames):
    found = read(game=as_in_2019(frames))
    assert found.tracking.empty
    assert ["plays.csv and games.csv" in reason for reason in found.reasons] == [True]


def test_a_handoff_without_its_play_keeps_its_frames(read, frames):
    found = read(week=frames)
    assert (len(found.tracking), found.rushes) == (69, [])
    assert found.reasons[0].startswith("no such play")


def test_a_play_in_two_layouts_is_one_rush(read, frames, handoff):
    found = read(train=handoff(), week=frames, games=GAMES, plays=plays(playResult=1))
    assert ([rush["yards"] for rush in found.rushes], found.issues) == ([6], [])
    assert sorted(set(found.tracking.frame)) == [0, 1, 2, 3]


def test_a_play_in_two_editions_comes_whole_from_the_newer(read, frames):
    found = read(old=frames, new=frames.assign(frameId=frames.frameId + 2), plays=plays())
    assert (sorted(set(found.tracking.frame)), len(found.rushes)) == ([3, 4, 5], 1)


def test_repeated_rows_are_set_aside_even_batches_apart(read, frames, monkeypatch):
    monkeypatch.setattr(tabular, "BLOCK_BYTES", 1_000)
    found = read(week=pd.concat([frames, frames.head(1).assign(x=1.0)]), plays=plays())
    assert (len(found.tracking), len(found.rushes), found.tracking.x.min()) == (69, 1, 35)
    assert [(issue.line, issue.reason[:14]) for issue in found.issues] == [(71, "repeated frame")]


def test_a_play_with_two_handoff_frames_is_set_aside(read, frames):
    found = read(week=frames.replace({"event": {"None": "handoff"}}), plays=plays())
    assert found.rushes == []
    assert found.reasons[0].endswith("rows: 44)")


@pytest.mark.parametrize(
    ("description", "columns", "rushes"),
    [
        (RUN, {"playResult": 6}, [(1, 6)]),
        (RUN, {"ballCarrierId": 3, "prePenaltyPlayResult": 4, "playResult": -6}, [(3, 4)]),
        (f"{RUN} PENALTY on ARZ, Holding, 10 yards.", {"playResult": -6}, [(1, None)]),
        (f"{RUN} FUMBLES, RECOVERED by CLV.", {"playResult": -30}, [(1, None)]),
        ("Z.Carrier up the middle for 2 yards.", {"playResult": 2}, [(1, 2)]),
        (f"{RUN} PENALTY on ARZ, Holding, 10 yards - No Play.", {}, []),
        ("S.Player2 pass deep left to S.Player9 for 40 yards. flea flicker", {}, []),
    ],
)
def test_the_rusher_and_his_yards_come_from_the_play(read, frames, description, columns, rushes):
    found = read(week=frames, plays=plays(description, **columns))
    assert [(rush["rusher_id"], rush["yards"]) for rush in found.rushes] == rushes
    assert found.issues == []


def test_an_empty_yard_line_is_midfield(read, frames):
    [rush] = read(week=frames, plays=plays(yardlineSide=None, yardlineNumber=None)).rushes
    assert rush["yards_to_goal"] == 50


def test_other_files_of_a_download_are_noted_and_left(read, frames):
    found = read(week=frames, plays=plays(), tackles=pd.DataFrame([PLAY | {"tackle": 1}]))
    assert [(issue.file, issue.reason[:8]) for issue in found.issues] == [
        ("tackles.csv", "not read")
    ]
