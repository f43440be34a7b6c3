"""`sportlake pitcher`."""

from datetime import date, datetime

import click

from sportlake.cli.options import DAY, lake_option


@click.command()
@click.argument("name", nargs=-1, required=True)
@click.option("--date", "day", type=DAY, help="[default: today]")
@lake_option
def command(name: tuple[str, ...], day: datetime | None, lake: str) -> None:
    """Show a pitcher's figures as they stood on the morning of a date."""
    from sportlake.lake import Lake
    from sportlake.lake.cards import pitcher_card

    click.echo(pitcher_card(Lake(lake), " ".join(name), day.date() if day else date.today()))
