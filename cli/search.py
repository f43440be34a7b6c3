"""`sportlake search`."""

from datetime import datetime
from functools import partial
from pathlib import Path

import click

from sportlake.cli.options import DAY, format_option, lake_option, out_option, seed_option


@click.command("search")
@click.argument("model")
@lake_option
@out_option
@click.option("--trials", type=click.IntRange(1), default=10, show_default=True)
@click.option("--test-from", type=DAY, help="The first test date. Nothing from then on is read.")
@seed_option
@format_option
def command(
    model: str,
    lake: str,
    out: Path,
    trials: int,
    test_from: datetime | None,
    seed: int,
    format: str,
) -> None:
    """Try random settings for a pitch MODEL, scored on validation dates."""
    from sportlake.lake.output import show
    from sportlake.lake.reader import Lake
    from sportlake.training.pitches.search import search

    day, say = test_from.date() if test_from else None, partial(click.echo, err=True)
    show(search(model, Lake(lake), out, trials, day, seed, say), format)
