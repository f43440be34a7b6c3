"""`sportlake scout`."""

import re
from datetime import datetime
from pathlib import Path

import click

from sportlake.cli.options import DAY, format_option, lake_option


def _count(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"([0-3])\D?([0-2])", text.strip())):
        raise click.BadParameter("give balls and strikes, from 0-0 to 3-2")
    return int(found[1]), int(found[2])


@click.command("scout")
@click.argument("pitcher")
@lake_option
@click.option("--date", "day", type=DAY, help="[default: the day after the last tracked game]")
@click.option("--batter", help="A batter's name or id.")
@click.option(
    "--hand", type=click.Choice(["L", "R"], case_sensitive=False), help="The batter's side."
)
@click.option("--count", callback=_count, help="Balls and strikes, as 1-2. [default: all counts]")
@click.option(
    "--models",
    type=click.Path(file_okay=False, path_type=Path),
    default="models",
    show_default=True,
    help="The folder holding pitch-type/ and pitch-location/. Missing ones are trained.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="scout.html",
    show_default=True,
)
@format_option
def command(
    pitcher: str,
    lake: str,
    day: datetime | None,
    batter: str | None,
    hand: str | None,
    count: tuple[int, int] | None,
    models: Path,
    out: Path,
    format: str,
) -> None:
    """Show what PITCHER, a name or id, is likely to throw, and where."""
    import pyarrow as pa

    from sportlake.features.pitches.replay import supposed_pitches
    from sportlake.lake.output import show
    from sportlake.lake.reader import Lake
    from sportlake.training.pitches.scout import scout

    def say(text: str) -> None:
        click.echo(text, err=True)

    date, hand = day.date() if day else None, hand and hand.upper()
    found = scout(Lake(lake), models, supposed_pitches, pitcher, date, batter, hand, count, say)
    found.page.write(out)
    say(found.page.title + " (simulated data)" * found.page.simulated)
    show(pa.Table.from_pylist(found.mix), format)
    say(f"Page: {out}")
