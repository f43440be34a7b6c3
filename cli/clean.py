import click

from sportlake.cli.options import lake_option


@click.command()
@lake_option
@click.option(
    "--keep-days",
    type=click.IntRange(0),
    default=30,
    show_default=True,
    help="How far back --as-of and diff must still reach.",
)
def command(lake: str, keep_days: int) -> None:
    """Delete old files, keeping every version that a model was trained on."""
    from sportlake.lake import Lake
    from sportlake.lake.cleaning import clean

    deleted = clean(Lake(lake), keep_days)
    click.echo(f"Deleted {sum(deleted.values()):,} files from {len(deleted)} tables.")
