"""A team or a pitcher as things stood on one morning, as text for a terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from tabulate import tabulate

from sportlake.lake.errors import SportlakeError
from sportlake.lake.names import Names
from sportlake.lake.reader import Lake

Row = dict[str, Any]
RECENT_GAMES = 5

# Label, column, format, and whether more is better.
TEAM_FIGURES = [
    ("Estimated margin a game", "margin_shrunk", "+.2f", True),
    ("Runs a game", "runs_per_game", ".2f", True),
    ("OPS", "ops", ".3f", True),
    ("wOBA", "woba", ".3f", True),
    ("  against left-handers", "woba_vs_l", ".3f", True),
    ("  against right-handers", "woba_vs_r", ".3f", True),
    ("  in the last 15 games", "recent_woba", ".3f", True),
    ("wRC+", "wrc_plus", ".0f", True),
    ("Rotation ERA", "rotation_era", ".2f", False),
    ("Rotation FIP", "rotation_fip", ".2f", False),
    ("Bullpen ERA", "bullpen_era", ".2f", False),
    ("Bullpen FIP", "bullpen_fip", ".2f", False),
    ("Bullpen pitches in 3 days", "bullpen_pitches_3_days", "d", False),
]
PITCHER_FIGURES = [
    ("ERA", "era", ".2f"),
    ("FIP", "fip", ".2f"),
    ("WHIP", "whip", ".2f"),
    ("K/9", "k9", ".1f"),
    ("K/BB", "k_bb", ".1f"),
    ("wOBA against", "woba_against", ".3f"),
    ("Innings a start", "innings_per_start", ".1f"),
]
PITCHER_SAMPLES = {
    "season": "{}",
    "last 5": "recent_{}",
    "career": "career_{}",
    "estimate": "{}_shrunk",
}


def team_card(lake: Lake, typed: str, day: date) -> str:
    latest = "select max(date) as date from team_daily where date <= ?"
    morning = _rows(lake, latest, day)[0]["date"]
    if morning is None:
        raise SportlakeError(f"team_daily has no day as early as {day}.")
    team, title = _find_team(lake, typed, morning.year)
    league = _rows(
        lake, "select * from team_daily where season = ? and date = ?", morning.year, morning
    )
    own = next((row for row in league if row["team"] == team), None)
    if own is None:
        raise SportlakeError(f"{title} had not opened the {morning.year} season by {day}.")

    def rank(column: str, more_is_better: bool) -> str:
        if own[column] is None:
            return ""
        values = sorted(
            (r[column] for r in league if r[column] is not None), reverse=more_is_better
        )
        return f"{values.index(own[column]) + 1} of {len(values)}"

    streak = own["streak"]
    return _card(
        _title(title, team, morning, day),
        f"{own['wins']}-{own['losses']}, run differential {own['run_differential']:+d}"
        + (f", {'won' if streak > 0 else 'lost'} the last {abs(streak)}" if streak else ""),
        _table(
            ["", "value", "rank"],
            [[name, _figure(own[c], form), rank(c, up)] for name, c, form, up in TEAM_FIGURES],
        ),
        _results(lake, team, day),
        *_games_today(lake, day, "? in (home_team, away_team)", team),
    )


def pitcher_card(lake: Lake, typed: str, day: date) -> str:
    pitcher, name, morning = _find_pitcher(lake, typed, day)
    sql = "select * from pitcher_daily where season = ? and date = ? and player_id = ?"
    [own] = _rows(lake, sql, morning.year, morning, pitcher)
    rest = own["days_since_pitched"]
    return _card(
        _title(name, pitcher, morning, day),
        f"{own['games']} games, {own['starts']} starts, {_innings(own['outs'])} innings"
        + (f"; days since he pitched: {rest + (day - morning).days}" if rest else ""),
        _table(
            ["", *PITCHER_SAMPLES],
            [
                [label, *(_figure(own.get(s.format(c)), form) for s in PITCHER_SAMPLES.values())]
                for label, c, form in PITCHER_FIGURES
            ],
        ),
        _outings(lake, pitcher, morning),
        *_games_today(lake, day, "? in (home_starter_id, away_starter_id)", pitcher),
    )


def _find_team(lake: Lake, typed: str, season: int) -> tuple[str, str]:
    """Its id and name. The names of that season come before a franchise's earlier or later ones."""
    sql = """
        with era as (from team_aliases where $1 between first_season and last_season)
        select team, coalesce(any_value(era.name), team) as name,
            list(distinct era.alias) as current, list(distinct other.alias) as ever
        from (select distinct team from team_daily where season = $1)
        left join era using (team)
        left join (select alias, franchise from team_aliases) other using (franchise)
        group by team order by team
    """
    teams = {row["team"]: row for row in _rows(lake, sql, season)}
    current, ever = (
        Names("team", {team: [row["name"], *row[aliases]] for team, row in teams.items()})
        for aliases in ("current", "ever")
    )
    team = (current if current.matches(typed, slips=False) else ever).one(typed)
    return team, teams[team]["name"]


def _find_pitcher(lake: Lake, typed: str, day: date) -> tuple[str, str, date]:
    """His id, name and latest morning. Among namesakes, one who is pitching that season wins."""
    sql = """
        with listed as (
            select unnest([home_starter_id, away_starter_id]) as player_id,
                unnest([home_starter_name, away_starter_name]) as name
            from games
        )
        select player_id, coalesce(players.name, listed.name, player_id) as name, morning
        from (select player_id, max(date) as morning from pitcher_daily where date <= ? group by 1)
        left join players using (player_id)
        left join (select player_id, max(name) as name from listed group by 1) listed
            using (player_id)
        order by morning desc, player_id
    """
    pitchers = {row["player_id"]: row for row in _rows(lake, sql, day)}
    if not pitchers:
        raise SportlakeError(f"pitcher_daily has no day as early as {day}.")

    def names(ids: Sequence[str]) -> Names[str]:
        return Names(f"pitcher up to {day}", {key: [pitchers[key]["name"]] for key in ids})

    latest = max(row["morning"] for row in pitchers.values())
    found = names(list(pitchers)).matches(typed)
    active = [key for key in found if pitchers[key]["morning"].year == latest.year]
    row = pitchers[names(active or found or list(pitchers)).one(typed)]
    return row["player_id"], row["name"], row["morning"]


def _results(lake: Lake, team: str, day: date) -> str:
    sql = """
        select game_date, if(home, 'v ', 'at ') || opponent,
            concat(case when won then 'W' when not won then 'L' end, ' ', r, '-', runs_allowed),
            starter_name
        from team_games where team = $1 and known_on < $2
        order by known_on desc, game_id desc limit $3
    """
    rows = _rows(lake, sql, team, day, RECENT_GAMES)
    return _table(["Last games", "", "result", "starter"], [list(r.values()) for r in rows], left=4)


def _outings(lake: Lake, pitcher: str, morning: date) -> str:
    sql = """
        select game_date, team || if(home, ' v ', ' at ') || opponent, outs, h, er, bb, so, pitches
        from pitching_lines where player_id = $1 and known_on < $2
        order by known_on desc, game_id desc limit $3
    """
    rows = _rows(lake, sql, pitcher, morning, RECENT_GAMES)
    lines = [list((row | {"outs": _innings(row["outs"])}).values()) for row in rows]
    return _table(["Last games", "", "IP", "H", "ER", "BB", "SO", "pitches"], lines, left=2)


def _games_today(lake: Lake, day: date, condition: str, subject: str) -> list[str]:
    """What was known of the day's games that morning; never their results."""
    if "game_features" not in lake.tables():
        return []
    sql = f"""
        select home_team, away_team, home_starter_name, away_starter_name, elo_prob,
            home_open, away_open
        from game_features where season = ? and game_date = ? and {condition} order by game_id
    """
    return [_preview(game) for game in _rows(lake, sql, day.year, day, subject)]


def _preview(game: Mapping[str, Any]) -> str:
    away, home = (
        f"{game[f'{side}_team']} ({game[f'{side}_starter_name'] or 'starter unnamed'})"
        for side in ("away", "home")
    )
    text = f"Today: {away} at {home}."
    if game["elo_prob"] is not None:
        text += f" Elo gives {game['home_team']} {game['elo_prob']:.0%}."
    if game["home_open"] and game["away_open"]:
        text += f" Opening line {game['away_open']:+.0f} / {game['home_open']:+.0f}."
    return text


def _rows(lake: Lake, sql: str, *params: Any) -> list[Row]:
    return list(lake.arrow(sql, params).to_pylist())


def _title(name: str, key: str, morning: date, day: date) -> str:
    earlier = f", the latest known by {day}" if morning < day else ""
    return f"{name} ({key}) on the morning of {morning}{earlier}"


def _innings(outs: int) -> str:
    return "{}.{}".format(*divmod(outs, 3))


def _figure(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def _table(headers: Sequence[str], rows: Sequence[Sequence[Any]], left: int = 1) -> str:
    sides = ["left"] * left + ["right"] * (len(headers) - left)
    options: dict[str, Any] = {"disable_numparse": True, "preserve_whitespace": True}
    return tabulate(rows, headers, colalign=sides, **options) if rows else ""


def _card(*parts: str) -> str:
    text = "\n\n".join(filter(None, parts))
    # A control character in a name could rewrite the terminal.
    return "".join(mark if mark.isprintable() or mark == "\n" else " " for mark in text)
