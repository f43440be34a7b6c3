import click

from sportlake.cli.options import format_option, lake_option


@click.command()
@lake_option
@format_option
def command(lake: str, format: str) -> None:
    """List the lake's tables."""
    import pyarrow as pa

    from sportlake.lake import Lake
    from sportlake.lake.output import show

    rows = [
        {"table": s.name, "rows": s.rows, "version": s.version, "description": s.description}
        for s in Lake(lake).snapshots()
    ]
    show(pa.Table.from_pylist(rows), format)
