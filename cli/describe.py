import click

from sportlake.cli.options import format_option, lake_option


@click.command()
@click.argument("table")
@lake_option
@format_option
def command(table: str, lake: str, format: str) -> None:
    """Show a table's columns, their meanings and when each is known."""
    import pyarrow as pa

    from sportlake.lake import Lake
    from sportlake.lake.output import show, type_name

    snapshot = Lake(lake).snapshot(table)
    if format == "table":
        key = ", ".join(snapshot.key) or "none"
        click.echo(f"{snapshot.description}\n{snapshot.rows:,} rows. Key: {key}.\n")
    comments, known = snapshot.labels("comment"), snapshot.known
    rows = [
        {
            "column": field.name,
            "type": type_name(field.type),
            "known": known.get(field.name),
            "description": comments.get(field.name),
        }
        for field in snapshot.schema
    ]
    show(pa.Table.from_pylist(rows), format, most_rows=len(rows))
