import click

from sportlake.cli.options import format_option, lake_option


@click.command()
@lake_option
@format_option
def command(lake: str, format: str) -> None:
    """Show how fresh each table is, and why any failed."""
    from sportlake.jobs.catalog import discover
    from sportlake.jobs.health import status
    from sportlake.lake import Lake
    from sportlake.lake.output import show

    show(status(Lake(lake), discover()), format)
