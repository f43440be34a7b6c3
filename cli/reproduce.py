"""`sportlake reproduce`."""

from pathlib import Path

import click

from sportlake.cli.options import format_option, lake_option
from sportlake.cli.train import out_option


@click.group("reproduce")
def command() -> None:
    """Set a published study's results beside ours."""


@command.command()
@lake_option
@out_option
@click.option("--seeds", type=click.IntRange(1), default=5, show_default=True)
@click.option("--season", type=int, default=2019, show_default=True, help="The season to bet on.")
@format_option
def betting(lake: str, out: Path, seeds: int, season: int, format: str) -> None:
    """The moneyline study's table of profits."""
    from sportlake.lake.output import show
    from sportlake.lake.reader import Lake
    from sportlake.training.betting.reproduce import reproduce

    show(reproduce(Lake(lake), out, seeds, season), format)
