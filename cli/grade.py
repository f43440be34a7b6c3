"""`sportlake grade`."""

import click

from sportlake.cli.options import format_option, lake_option


@click.command("grade")
@lake_option
@format_option
def command(lake: str, format: str) -> None:
    """Settle saved predictions and show each model's record."""
    from sportlake.lake.errors import SportlakeError
    from sportlake.lake.output import show
    from sportlake.lake.reader import Lake
    from sportlake.training.betting.ledger import grade

    if (records := grade(Lake(lake))) is None:
        raise SportlakeError("There are no predictions to grade. Make some with `predict`.")
    show(records, format)
