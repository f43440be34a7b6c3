"""Filling a raw folder from the sites that publish the data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import date, datetime
from zoneinfo import ZoneInfo

from sportlake.lake.errors import SportlakeError, unknown
from sportlake.lake.storage import Place, address

# Each source's site, and the seconds to leave between requests.
SITES = {
    "retrosheet": ("https://www.retrosheet.org", 1.0),
    "register": ("https://raw.githubusercontent.com/chadwickbureau/register/master/data", 0.2),
    "weather": ("https://www.ncei.noaa.gov/pub/data/ghcn/daily", 0.5),
    "savant": ("https://baseballsavant.mlb.com", 1.0),
    "statsapi": ("https://statsapi.mlb.com/api", 0.3),
}
BY_HAND = {
    "odds": "Save the MLB workbooks of sportsbookreviewsonline.com, or your own prices, in "
    "{raw}/odds/, with the season in each workbook's name.",
    "elo": "Save FiveThirtyEight's mlb_elo.csv in {raw}/elo/. It is described at "
    "github.com/fivethirtyeight/data/tree/master/mlb-elo, and no longer updated.",
    "guts": "Export the table at fangraphs.com/guts.aspx as {raw}/fangraphs/guts.csv.",
    "nfl": "Accept the rules at kaggle.com/c/nfl-big-data-bowl-2020, and save its train.csv in "
    "{raw}/nfl/.",
}


def _download(
    source: str, raw: str, seasons: range, today: date, refresh: bool
) -> tuple[str, list[str]]:
    """One line on how it went, and what failed."""
    from tqdm import tqdm

    from sportlake.jobs.downloads import archives, mlb, noaa
    from sportlake.jobs.downloads.client import Client, Site

    list_wanted = {
        "retrosheet": archives.retrosheet,
        "register": archives.register,
        "weather": noaa.weather,
        "savant": mlb.savant,
        "statsapi": mlb.statsapi,
    }[source]
    with Client(raw, Site(*SITES[source]), today, refresh) as client:
        try:
            for wanted in tqdm(list_wanted(client, seasons), source, leave=False, disable=None):
                client.fetch(wanted)
        except SportlakeError as error:
            client.failures.append(f"{source}: {error}")
    counts = ", ".join(f"{count} {outcome}" for outcome, count in sorted(client.outcomes.items()))
    return counts or "nothing to fetch for these seasons", client.failures


def download(
    sources: Sequence[str],
    raw: Place,
    seasons: range | None = None,
    refresh: bool = False,
    say: Callable[[str], None] = print,
    today: date | None = None,
) -> None:
    """Fetch what is new. Without `seasons`: this one, and from Retrosheet the last one too.

    A file that fails does not stop the others; the error at the end names each.
    """
    for source in sources:
        if source not in SITES | BY_HAND:
            raise unknown("source", source, [*SITES, *BY_HAND])
    # The day's last games end on the west coast.
    today = today or datetime.now(ZoneInfo("America/Los_Angeles")).date()
    root, failures = address(raw), []
    for source in sources:
        if source in BY_HAND:
            say(f"{source:<11} {BY_HAND[source].format(raw=root)}")
            continue
        recent = range(today.year - (source == "retrosheet"), today.year + 1)
        summary, failed = _download(source, root, seasons or recent, today, refresh)
        say(f"{source:<11} {summary}")
        failures += failed
    if failures:
        lines = ["Some files were not fetched; run the command again to retry them.", *failures]
        raise SportlakeError("\n  ".join(lines))
