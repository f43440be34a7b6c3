"""Finding which game another source's row is about. The order of rows is never evidence."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

import pyarrow as pa

from sportlake.jobs.reference.teams import Teams
from sportlake.lake.source import Task

MATCH_INPUTS = ["games", "team_aliases"]
SAME_NAME = 0.75  # workbooks squeeze names into nine letters: FHERNANDZ


class Side(NamedTuple):
    team: str
    starter: str | None = None
    score: float | None = None
    innings: tuple[float, ...] = ()


@dataclass(slots=True)
class Listing:
    """A game as a file lists it. `values` is whatever the source wants from it."""

    line: int = field(compare=False)
    dates: tuple[date, ...]
    away: Side
    home: Side
    values: dict[str, Any]
    game_number: int | None = None

    @property
    def played(self) -> bool:
        return self.home.score is not None

    def __str__(self) -> str:
        return f"{self.away.team} at {self.home.team} on {self.dates[0]}"


class Game(NamedTuple):
    game_id: str
    season: int
    game_date: date
    known_on: date | None
    status: str | None
    game_number: int | None
    away_team: str
    away_starter_id: str | None
    away_starter_name: str | None
    away_score: int | None
    away_line_score: str | None
    home_team: str
    home_starter_id: str | None
    home_starter_name: str | None
    home_score: int | None
    home_line_score: str | None

    def in_its_break(self, morning: date) -> bool:
        """Whether the game was begun before `morning`, suspended, and not yet finished."""
        end = date.max if self.status == "suspended" else self.known_on or self.game_date
        return self.game_date < morning <= end

    @property
    def key(self) -> dict[str, Any]:
        return {"game_id": self.game_id, "season": self.season, "game_date": self.game_date}


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", name).lower())


def _same_pitcher(listed: str | None, player_id: str | None, name: str | None) -> bool:
    if not listed or listed == player_id:
        return bool(listed)
    given, _, family = (name or "").partition(" ")
    return any(
        SequenceMatcher(None, _letters(listed), _letters(spelling)).ratio() >= SAME_NAME
        for spelling in (given[:1] + family, family, given + family)
    )


def _same_innings(listed: tuple[float, ...], line_score: str | None) -> bool:
    runs = tuple(int(inning) for inning in (line_score or "").split(",") if inning.isdigit())
    return bool(listed) and runs[: len(listed)] == listed


class Match(NamedTuple):
    """A listing and a game between its teams. `swapped`: the listing's home side is the visitor."""

    listing: Listing
    game: Game
    swapped: bool

    @property
    def sides(self) -> tuple[Side, Side]:
        away, home = self.listing.away, self.listing.home
        return (home, away) if self.swapped else (away, home)

    @property
    def same_score(self) -> bool:
        away, home = self.sides
        final = (self.game.away_score, self.game.home_score)
        return self.listing.played and (away.score, home.score) == final

    @property
    def same_starters(self) -> int:
        (away, home), game = self.sides, self.game
        return _same_pitcher(
            away.starter, game.away_starter_id, game.away_starter_name
        ) + _same_pitcher(home.starter, game.home_starter_id, game.home_starter_name)

    @property
    def same_innings(self) -> int:
        (away, home), game = self.sides, self.game
        return _same_innings(away.innings, game.away_line_score) + _same_innings(
            home.innings, game.home_line_score
        )

    @property
    def contradicted(self) -> bool:
        """Both have a result, yet they agree on nothing."""
        comparable = self.listing.played and self.game.home_score is not None
        return comparable and not (self.same_score or self.same_starters or self.same_innings)


Evidence = Callable[[Match], tuple[int, ...]]
EVIDENCE: dict[str, Evidence] = {
    "score": lambda match: (match.same_score, match.same_starters, match.same_innings),
    "starters": lambda match: (match.same_starters, match.same_innings, match.same_score),
}


def _assign(options: list[Match], evidence: Evidence) -> list[Match]:
    """The options that beat every rival for their listing and their game, then by elimination."""
    if len(options) < 2:
        return options
    weighed = [(evidence(option), option) for option in options]

    def rivals(one: Match, other: Match) -> bool:
        return one.listing is other.listing or one.game is other.game

    for weight, option in weighed:
        if all(
            other is option or other_weight < weight
            for other_weight, other in weighed
            if rivals(option, other)
        ):
            rest = [other for other in options if not rivals(option, other)]
            return [option, *_assign(rest, evidence)]
    return []


class Matcher:
    """Matches one file's listings at a time to the task's `games`, and reports the rest.

    `trust` says what decides between the games of a double header when the two disagree.
    """

    MOST_LISTINGS_A_DAY = 20

    def __init__(self, task: Task, trust: Literal["score", "starters"]) -> None:
        self.task, self.evidence = task, EVIDENCE[trust]
        self.teams = Teams(task.inputs["team_aliases"])
        self.games: dict[tuple[date, frozenset[str]], list[Game]] = defaultdict(list)
        self.resumed: dict[tuple[date, frozenset[str]], list[Game]] = defaultdict(list)
        self.seasons: set[int] = set()
        games: pa.Table = task.inputs["games"]
        for game in map(Game, *(games[name].to_pylist() for name in Game._fields)):
            teams = frozenset((game.away_team, game.home_team))
            self.games[game.game_date, teams].append(game)
            self.seasons.add(game.season)
            if game.known_on and game.known_on > game.game_date:
                self.resumed[game.known_on, teams].append(game)

    def match(self, file: str, listings: Sequence[Listing]) -> list[Match]:
        matches: dict[str, Match] = {}
        leftovers: list[tuple[Listing, bool]] = []
        for group in self._by_day_and_teams(file, listings):
            options = [
                option
                for listing in group
                for option in self._options(listing, listing.dates, self.games)
                if option.game.game_id not in matches and not option.contradicted
            ]
            chosen = _assign(options, self.evidence)
            matches.update((match.game.game_id, match) for match in chosen)
            leftovers.extend(
                (listing, any(option.listing is listing for option in options))
                for listing in group
                if not any(match.listing is listing for match in chosen)
            )
        for listing, had_options in leftovers:
            if match := self._misdated(listing, matches):
                matches[match.game.game_id] = match
            else:
                self.set_aside(file, listing, self._why_not(listing, had_options, matches))
        return list(matches.values())

    def seasons_to_match(self, file: str, years: Iterable[int]) -> set[int]:
        """Of the years of a file's rows, those that have games. The others get one issue each."""
        counts = Counter(year for year in years if year in self.task.seasons)
        for season in sorted(set(counts) - self.seasons):
            reason = f"season without games: {season}, of which it lists {counts[season]}"
            self.task.set_aside(file, None, reason, season)
        return set(counts) & self.seasons

    def set_aside(self, file: str, listing: Listing, reason: str) -> None:
        self.task.set_aside(file, listing.line, reason, listing.dates[0].year)

    def _by_day_and_teams(self, file: str, listings: Sequence[Listing]) -> list[list[Listing]]:
        groups: dict[tuple[date, frozenset[str]], list[Listing]] = defaultdict(list)
        seasons = self.seasons_to_match(file, [listing.dates[0].year for listing in listings])
        for listing in listings:
            if (season := listing.dates[0].year) not in seasons:
                continue
            names = (listing.away.team, listing.home.team)
            teams = [self.teams.resolve(name, season) for name in names]
            if None in teams:
                unknown = f"unknown team: {names[teams.index(None)]} in {season}"
                self.set_aside(file, listing, f"{unknown}; add it to reference/team_aliases.csv")
            elif listing in (group := groups[listing.dates[0], frozenset(filter(None, teams))]):
                self.set_aside(file, listing, f"repeated row: {listing}")
            elif len(group) >= self.MOST_LISTINGS_A_DAY:
                self.set_aside(file, listing, f"listed more than once: {listing}")
            else:
                group.append(listing)
        return [groups[key] for key in sorted(groups, key=lambda key: (key[0], sorted(key[1])))]

    def _options(
        self,
        listing: Listing,
        days: Sequence[date],
        games: dict[tuple[date, frozenset[str]], list[Game]],
    ) -> list[Match]:
        season = listing.dates[0].year
        away = self.teams.resolve(listing.away.team, season) or ""
        home = self.teams.resolve(listing.home.team, season) or ""
        number = listing.game_number
        return [
            Match(listing, game, game.home_team != home)
            for day in days
            for game in games.get((day, frozenset((away, home))), ())
            # Some sources number a single game 1, and Retrosheet 0.
            if not number or number == (game.game_number or 1)
        ]

    def _misdated(self, listing: Listing, taken: dict[str, Match]) -> Match | None:
        """A game of the day after with the same score and starters.

        Never the day before: the row could then hold what was learnt from the game.
        """
        found = [
            option
            for option in self._options(listing, [listing.dates[0] + timedelta(1)], self.games)
            if option.game.game_id not in taken and option.same_score and option.same_starters == 2
        ]
        return found[0] if len(found) == 1 else None

    def _why_not(self, listing: Listing, had_options: bool, taken: dict[str, Match]) -> str:
        that_day = self._options(listing, listing.dates, self.games)
        if any(option.same_score for option in self._options(listing, listing.dates, self.resumed)):
            return f"listed on its completion date: {listing} began earlier, so this is no forecast"
        if had_options and len(that_day) > 1 and any(o.game.game_id not in taken for o in that_day):
            return f"double header not told apart: {listing}; give the game number or the starters"
        if had_options:
            return f"listed more than once: {listing}"
        if that_day:
            return f"different game: {listing} has another score and other starters"
        return f"{'no such game' if listing.played else 'not played or scheduled'}: {listing}"


def latest_result(listings: Iterable[Listing]) -> date:
    """How far into the season a file goes. Copying changes a file's time, but never this."""
    return max((listing.dates[0] for listing in listings if listing.played), default=date.min)
