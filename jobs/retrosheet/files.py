"""Which kind of file is which, the seasons that each holds, and how it stood on a past morning."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date

from sportlake.jobs.retrosheet.gamelogs import last_day
from sportlake.jobs.retrosheet.text import clean_text
from sportlake.jobs.retrosheet.values import SUSPENSION, year_in
from sportlake.jobs.statsapi import documents
from sportlake.lake.files import RawFile

# Browsers add " (1)" to a second download, so a name may go on before its suffix.
KINDS = {
    "events": re.compile(r".*\.e[vd][a-z]"),
    "roster": re.compile(r".*\d{4}.*\.ros"),
    "teams": re.compile(r"team\d{4}"),
    "gamelog": re.compile(r"gl(\d{4}|ws|lc|dv|wc|as)( \(\d+\))?\.(txt|csv)"),
    "schedule": re.compile(r"\d{4}(schedule|sked)( \(\d+\))?\.(txt|csv)"),
}
PATTERNS = ["*.e[vd][a-z]", "*.ros", "team[0-9]*", "*.txt", "*.csv", "*.xlsx", "*.json"]
ACCOUNT = re.compile(r"^(?=id,)", re.MULTILINE | re.IGNORECASE)
ACCOUNT_DATE = re.compile(r'^id,"?\w{3}(\d{8})', re.MULTILINE | re.IGNORECASE)


def kind_of(file: RawFile) -> str | None:
    folder, name = file.name.partition("/")[0], file.basename
    if folder == "statsapi":
        return folder if name.endswith(".json") else None
    if folder == "slate":
        return folder if name.endswith((".csv", ".xlsx")) else None
    return next((kind for kind, names in KINDS.items() if names.fullmatch(name)), None)


def seasons_of(file: RawFile) -> Iterable[int] | None:
    kind = kind_of(file)
    if kind == "statsapi":
        return documents.seasons_of(file)
    if kind == "slate":
        from sportlake.jobs.retrosheet.slate import slate_seasons

        return slate_seasons(file)
    if kind and (year := year_in(file.basename)):
        return [year]
    if kind == "events":
        return {int(day[:4]) for day in ACCOUNT_DATE.findall(clean_text(file).decode())}
    # A postseason log spans a century, and adds to the seasons that other files bring.
    return None if kind == "gamelog" else []


def cut(file: RawFile, morning: date) -> bytes | None:
    """The file without the games that had not finished by that morning."""
    kind, today = kind_of(file), morning.strftime("%Y%m%d")
    if kind == "statsapi":
        return documents.cut(file, morning)
    if kind == "events":
        finished = [
            account
            for account in ACCOUNT.split(clean_text(file).decode())
            if max(["", *ACCOUNT_DATE.findall(account), *SUSPENSION.findall(account)]) < today
        ]
        return "".join(finished).encode()
    if kind == "gamelog":
        lines = clean_text(file).decode().splitlines(keepends=True)
        return "".join(line for line in lines if last_day(line) < today).encode()
    return file.read_bytes()
