"""Finding a team or a player from a name as someone would type it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Generic, TypeVar

from sportlake.lake.errors import UsageError

Id = TypeVar("Id")
Words = list[str]

SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
SLIP = 0.84  # difflib's ratio: about one wrong letter in seven
SUGGESTION = 0.6
LISTED = 8


def _words(name: str) -> Words:
    """Lower-case words without accents, punctuation or suffix, the given name first."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    letters = re.sub(r"['’.\u0300-\u036f]", "", re.sub(r"\.(?=\w\w)", " ", letters))
    family, _, given = letters.partition(",")
    return [word for word in re.findall(r"\w+", f"{given} {family}") if word not in SUFFIXES]


def _in_order(typed: Words, name: Words, fits: Callable[[str, str], bool]) -> bool:
    remaining = iter(name)
    return all(any(fits(word, part) for word in remaining) for part in typed)


class Names(Generic[Id]):
    """Ids, each with the names that it goes by. The id is one too; the first name is shown."""

    def __init__(self, kind: str, names: Mapping[Id, Iterable[str | None]]) -> None:
        self.kind = kind
        self._shown: dict[Id, str] = {}
        self._spellings: list[tuple[Id, Words]] = []
        self._by_letters: dict[str, list[Id]] = {}
        for key, given in names.items():
            known = [name for name in given if name]
            self._shown[key] = f"{known[0]} ({key})" if known else str(key)
            for words in map(_words, [*known, str(key)]):
                self._spellings.append((key, words))
                self._by_letters.setdefault("".join(words), []).append(key)

    def matches(self, typed: str, *, slips: bool = True) -> list[Id]:
        """The ids that fit best: by whole name, else whole words, word beginnings, or spelling.

        Pass `slips=False` where nobody sees the match, so a newcomer is not taken for a veteran.
        """
        words = _words(typed)
        if not words:
            return []
        found = (
            self._by_letters.get("".join(words))
            or self._having(words, str.__eq__)
            or self._having(words, str.startswith)
            or (self._spelled_like(words, SLIP) if slips else [])
        )
        return list(dict.fromkeys(found))

    def one(self, typed: str) -> Id:
        """The only id that fits, or an error that lists the choices."""
        found = self.matches(typed)
        if len(found) == 1:
            return found[0]
        if found:
            raise UsageError(
                f"{typed!r} fits more than one {self.kind}: {self._list(found)}. "
                "Give the full name or the id."
            )
        near = self._spelled_like(_words(typed), SUGGESTION)
        hint = f" Closest: {self._list(near[:3])}." if near else ""
        raise UsageError(f"No {self.kind} is called {typed!r}.{hint}")

    def _having(self, words: Words, fits: Callable[[str, str], bool]) -> list[Id]:
        return [key for key, name in self._spellings if _in_order(words, name, fits)]

    def _spelled_like(self, words: Words, cutoff: float) -> list[Id]:
        # Compared with as many closing words as were typed, so a surname alone can be misspelt.
        endings: dict[str, list[Id]] = {}
        for key, name in self._spellings:
            endings.setdefault(" ".join(name[-len(words) :]), []).append(key)
        close = get_close_matches(" ".join(words), endings, LISTED, cutoff)
        return list(dict.fromkeys(key for ending in close for key in endings[ending]))

    def _list(self, keys: list[Id]) -> str:
        more = f" and {len(keys) - LISTED} more" if len(keys) > LISTED else ""
        return ", ".join(self._shown[key] for key in keys[:LISTED]) + more
