import click

from sportlake.cli.options import format_option, lake_option


@click.command()
@click.argument("sql")
@lake_option
@format_option
@click.option("--out", type=click.Path(dir_okay=False), help="Write to this file.")
@click.option("--as-of", metavar="WHEN", help="Read the lake as it stood on a date or at a time.")
def command(sql: str, lake: str, format: str, out: str | None, as_of: str | None) -> None:
    """Run DuckDB SQL on the lake's tables."""
    from sportlake.lake import Lake
    from sportlake.lake.output import show

    show(Lake(lake, as_of).arrow(sql), format, out)
