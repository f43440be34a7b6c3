"""Simulated games as Retrosheet's event, roster, team and game-log files."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sportlake.demo.baseball.game import HITS, HOME, Game, Play
from sportlake.demo.baseball.league import Player, Team
from sportlake.demo.baseball.weather import Weather

POSITIONS = ("P", "C", "1B", "2B", "3B", "SS", "LF", "CF", "RF", "DH")
SUSPENDED_AFTER = 5  # innings
NOTATION = {
    "strikeout": "K",
    "walk": "W",
    "hit_by_pitch": "HP",
    "single": "S8/{}",
    "double": "D7/{}",
    "triple": "T9/{}",
    "home_run": "HR/{}7",
    "field_out": "8/{}",
    "sac_fly": "9/SF/{}",
    "grounded_into_double_play": "64(1)3/GDP/{}",
    "stolen_base_2b": "SB2",
    "caught_stealing_2b": "CS2(26)",
}


def write_csv(path: Path, rows: Iterable[Sequence[object]], quote_text: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC if quote_text else csv.QUOTE_MINIMAL)
        writer.writerows(rows)


def _grounded_out(play: Play) -> bool:
    return (play.result, play.trajectory) == ("field_out", "G")


def _play_record(play: Play) -> str:
    event = "63/G" if _grounded_out(play) else NOTATION[play.result].format(play.trajectory)
    if play.advances and play.result != "stolen_base_2b":
        moves = sorted(play.advances.items(), reverse=True)
        event += "." + ";".join(f"{base}-{'H' if to == HOME else to}" for base, to in moves)
    before_last = play.pitches[:-1]
    balls = before_last.count("B")
    count = f"{balls}{min(2, len(before_last) - balls)}"
    return f"play,{play.inning},{play.home_bats:d},{play.batter.id},{count},{play.pitches},{event}"


def _decisions(game: Game) -> tuple[Player, Player]:
    """The winner and the loser: whoever was pitching when the lead last changed hands."""
    pitching = [game.fixture.away_starter, game.fixture.home_starter]
    winner, loser = pitching
    for play in game.plays:
        pitching[not play.home_bats] = play.pitcher
        lead = (play.home_score - play.away_score) * (1 if play.home_bats else -1)
        if lead <= 0 < lead + play.runs:
            winner, loser = pitching[play.home_bats], play.pitcher
    return winner, loser


def _attendance_and_minutes(game: Game) -> tuple[int, int]:
    crowd = 20_000 + 900 * game.fixture.date.weekday() + 40 * game.fixture.date.day
    return crowd, 60 + 3 * len(game.plays) // 2


def _event_records(game: Game, weather: Weather) -> Iterator[str]:
    fixture, park = game.fixture, game.fixture.home.park
    day, indoors = weather[park][fixture.date], park.roof == "dome"
    (winner, loser), (attendance, minutes) = _decisions(game), _attendance_and_minutes(game)
    info = {
        "visteam": fixture.away.id,
        "hometeam": fixture.home.id,
        "site": park.id,
        "date": f"{fixture.date:%Y/%m/%d}",
        "number": fixture.number,
        "starttime": "7:05PM" if fixture.night else "1:05PM",
        "daynight": "night" if fixture.night else "day",
        "usedh": "true",
        "pitches": "pitches",
        "temp": 72 if indoors else round((day.high_c - 3 * fixture.night) * 1.8 + 32),
        "winddir": "unknown" if indoors else ("tocf", "fromcf", "ltor")[fixture.date.day % 3],
        "windspeed": 0 if indoors else round(day.wind_ms * 2.237),
        "sky": "dome" if indoors else "cloudy" if day.rain_mm else "sunny",
        "timeofgame": minutes,
        "attendance": attendance,
        "wp": winner.id,
        "lp": loser.id,
        "save": "",
    }
    yield from (f"id,{fixture.id}", "version,2")
    yield from (f"info,{name},{value}" for name, value in info.items())
    starters = [fixture.away_starter, fixture.home_starter]
    for side, team in enumerate((fixture.away, fixture.home)):
        for slot, player in [*enumerate(team.lineup, 1), (0, starters[side])]:
            yield f'start,{player.id},"{player.name}",{side},{slot},{player.position}'
    yield 'com,"This game is simulated."'
    earned = dict.fromkeys(starters, 0)
    resumed = fixture.resumed
    for play in game.plays:
        if resumed and play.inning > SUSPENDED_AFTER:
            yield f'com,"suspended,{resumed:%Y%m%d},,rain"'
            resumed = None
        if play.pitcher not in earned:
            yield f"play,{play.inning},{play.home_bats:d},{play.batter.id},00,,NP"
            yield f'sub,{play.pitcher.id},"{play.pitcher.name}",{not play.home_bats:d},0,1'
        earned[play.pitcher] = earned.get(play.pitcher, 0) + play.runs
        yield _play_record(play)
    yield from (f"data,er,{pitcher.id},{runs}" for pitcher, runs in earned.items())


def _team_totals(game: Game, home: bool) -> list[int]:
    """The game log's 28 columns of batting, pitching and fielding for one team."""
    batted = [play for play in game.plays if play.home_bats == home]
    fielded = [play for play in game.plays if play.home_bats != home]
    own, other = (Counter(play.result for play in plays) for plays in (batted, fielded))
    hits = sum(own[hit] for hit in HITS)
    double_plays, turned = own["grounded_into_double_play"], other["grounded_into_double_play"]
    at_bats = hits + own["strikeout"] + own["field_out"] + double_plays
    runs, allowed = sum(game.innings[home]), sum(game.innings[not home])
    batted_in = sum(play.runs for play in batted if play.outs_made < 2)
    appearances = at_bats + own["sac_fly"] + own["hit_by_pitch"] + own["walk"]
    left_on = appearances - runs - sum(play.outs_made for play in batted)
    assists = sum(map(_grounded_out, fielded)) + 2 * turned + other["caught_stealing_2b"]
    return [
        *(at_bats, hits, own["double"], own["triple"], own["home_run"], batted_in, 0),
        *(own["sac_fly"], own["hit_by_pitch"], own["walk"], 0, own["strikeout"]),
        *(own["stolen_base_2b"], own["caught_stealing_2b"], double_plays, 0, left_on),
        *(len({play.pitcher for play in fielded}), allowed, allowed, 0, 0),
        *(sum(play.outs_made for play in fielded), assists, 0, 0, turned, 0),
    ]


def _log_row(game: Game, played: Counter[Team]) -> list[object]:
    fixture, teams = game.fixture, (game.fixture.away, game.fixture.home)
    played.update(teams)
    completion = ""
    if fixture.resumed:
        away, home = (sum(runs[:SUSPENDED_AFTER]) for runs in game.innings)
        completion = f"{fixture.resumed:%Y%m%d},,{away},{home},{6 * SUSPENDED_AFTER}"
    lines = [
        "".join(str(runs) if runs < 10 else f"({runs})" for runs in innings)
        + "x" * (len(game.innings[0]) - len(innings))
        for innings in game.innings
    ]
    nobody = ["", "(none)"]

    def named(*players: Player) -> list[str]:
        return [text for player in players for text in (player.id, player.name)]

    return [
        *(f"{fixture.date:%Y%m%d}", str(fixture.number), f"{fixture.date:%a}"),
        *(value for team in teams for value in (team.id, "AL", played[team])),
        *(game.away_score, game.home_score, sum(play.outs_made for play in game.plays)),
        *("N" if fixture.night else "D", completion, "", "", fixture.home.park.id),
        *(*_attendance_and_minutes(game), *lines),
        *(*_team_totals(game, False), *_team_totals(game, True)),
        *(nobody * 8 + named(*_decisions(game)) + nobody * 2),
        *named(fixture.away_starter, fixture.home_starter),
        *(value for team in teams for man in team.lineup for value in (*named(man), man.position)),
        *("", "Y"),
    ]


def write_season(raw: Path, teams: list[Team], games: list[Game], weather: Weather) -> None:
    season = games[0].fixture.season
    folder = raw / "retrosheet" / "events" / str(season)
    write_csv(folder / f"TEAM{season}", ([team.id, "A", "Simulated", team.word] for team in teams))
    for team in teams:
        roster = (
            [man.id, man.last_name, man.first_name, man.bats, man.throws, team.id, position]
            for man in team.players
            for position in [POSITIONS[man.position - 1]]
        )
        write_csv(folder / f"{team.id}{season}.ROS", roster)
        at_home = [game for game in games if game.fixture.home is team]
        records = (f"{record}\r\n" for game in at_home for record in _event_records(game, weather))
        (folder / f"{season}{team.id}.EVA").write_bytes("".join(records).encode())
    played: Counter[Team] = Counter()
    log = [_log_row(game, played) for game in games]
    write_csv(raw / "retrosheet" / "gamelogs" / f"gl{season}.txt", log, quote_text=True)
