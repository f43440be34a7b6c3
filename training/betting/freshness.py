"""Whether the lake knows all that was known on the morning of a day."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise

import pandas as pd

from sportlake.lake.errors import SportlakeError
from sportlake.lake.reader import Lake

MOST_NAMED = 6
RETROSHEET = ["events", "deduced", "gamelog"]


def missing(lake: Lake, day: date) -> list[str]:
    """A sentence for each gap in the results before `day`. Raises if its own games are missing."""
    games = lake.arrow(
        """
        select game_id, g.season, g.game_date, g.game_type, g.status, g.known_on, g.source,
            f.game_id is not null and f.known_on is not distinct from g.known_on as built
        from games g left join game_features f using (game_id)
        where g.game_type not in ('allstar', 'exhibition')
        order by g.game_date, game_id
        """
    ).to_pandas()
    tonight, earlier = games[games["game_date"] == day], games[games["game_date"] < day]
    if tonight.empty:
        before = (
            f" Its last earlier game is on {earlier['game_date'].max()}." if len(earlier) else ""
        )
        raise SportlakeError(
            f"The lake has no game on {day}.{before} If there are games that day, download the "
            "schedule or list them in raw/slate/, and build."
        )
    season = earlier[earlier["season"] == tonight["season"].iloc[0]]
    if not (tonight["built"].all() and season["built"].all()) or _odds_are_newer(lake, day):
        raise SportlakeError(
            f"game_features is behind the games or odds up to {day}. Run `sportlake build`."
        )

    gaps = []
    if len(awaited := _awaited(season)):
        names = ", ".join(awaited["game_id"][:MOST_NAMED])
        more = f" and {len(awaited) - MOST_NAMED} more" if len(awaited) > MOST_NAMED else ""
        gaps.append(f"There is no result yet for {names}{more}.")
    if games["known_on"].isna().all():
        gaps.append("The lake holds no results.")
    elif blanks := [f"from {first} to {last}" for first, last in _blanks(games, day)]:
        gaps.append(f"There are no results {', or '.join(blanks[-MOST_NAMED:])}.")
    return gaps


def _blanks(games: pd.DataFrame, day: date) -> Iterator[tuple[date, date]]:
    """Runs of days without a result since Retrosheet's last. Its own seasons are complete."""
    ended = games[games["known_on"].notna()]
    published = max(ended["known_on"][ended["source"].isin(RETROSHEET)], default=date.min)
    regular = set(games["game_date"][games["game_type"] == "regular"])
    days = sorted({known for known in ended["known_on"] if published <= known < day})
    for last, following in pairwise([*days, day]):
        if (following - last).days > 1 and not _is_break(last, following, following in regular):
            yield last + timedelta(1), following - timedelta(1)


def _awaited(season: pd.DataFrame) -> pd.DataFrame:
    """Unfinished games of the latest day, or of a day mostly unfinished. Strays were rained out."""
    waiting = season["status"] == "scheduled"
    day_share = waiting.groupby(season["game_date"]).transform("mean")
    latest = season["game_date"] == max(season["game_date"], default=None)
    return season[waiting & (latest | (day_share > 0.5))]


def _is_break(last: date, day: date, regular: bool) -> bool:
    """The calendar's own pauses: winter, the All-Star break and the waits of the postseason."""
    days = (day - last).days
    if day <= date(day.year, 4, 1):
        return (last.year == day.year - 1 and last.month >= 9) or days <= 9
    if not regular:
        return days <= 7
    return day.month == 7 and day.weekday() in (3, 4) and last.weekday() == 6 and days <= 5


def _odds_are_newer(lake: Lake, day: date) -> bool:
    if "odds" not in lake.tables():
        return False
    changed = """
        select game_id from odds o join game_features f using (game_id)
        where f.game_date = ? and (o.home_open, o.away_open, o.home_close, o.away_close)
            is distinct from (f.home_open, f.away_open, f.home_close, f.away_close)
    """
    return len(lake.arrow(changed, [day])) > 0
