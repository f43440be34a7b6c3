import click

from sportlake.cli.options import format_option, lake_option


@click.command()
@click.argument("table")
@lake_option
@format_option
@click.option("--from", "first", type=int, help="A version; default: before the last change.")
@click.option("--to", "last", type=int, help="A version; default: the latest.")
def command(table: str, lake: str, format: str, first: int | None, last: int | None) -> None:
    """Show which rows of a table its last change touched."""
    from sportlake.lake import Lake
    from sportlake.lake.diff import diff, version_before_change
    from sportlake.lake.output import show

    found = Lake(lake)
    after = found.snapshot(table, last)
    before = version_before_change(found, after) if first is None else found.snapshot(table, first)
    rows = diff(found, before, after)
    if format == "table":
        click.echo(f"Version {before.version} to {after.version}: {len(rows):,} rows differ.\n")
    show(rows, format)
