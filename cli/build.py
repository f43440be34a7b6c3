import click

from sportlake.cli.options import lake_option, raw_option, seasons_option


@click.command()
@click.argument("tables", nargs=-1)
@raw_option
@lake_option
@seasons_option
@click.option("--master", metavar="URL", help="A Spark master, such as spark://host:7077.")
@click.option("--dry-run", is_flag=True, help="Say what is stale, and change nothing.")
@click.option("--drop-missing", is_flag=True, help="Drop the rows of a source that has gone.")
def command(
    tables: tuple[str, ...],
    raw: list[str],
    lake: str,
    seasons: range | None,
    master: str | None,
    dry_run: bool,
    drop_missing: bool,
) -> None:
    """Build TABLES and what they need, or every table, from raw files."""
    from sportlake.jobs.catalog import discover
    from sportlake.jobs.runner import build
    from sportlake.jobs.runner.outlook import outlook
    from sportlake.jobs.runner.plan import Request, require_raw
    from sportlake.lake import Lake
    from sportlake.lake.logs import spark_noise
    from sportlake.lake.storage import address

    require_raw(roots := [address(root) for root in raw])
    if dry_run:
        request = Request(address(lake), roots, seasons, drop_missing, dry_run=True)
        states = outlook(discover(), request, tables)
        for name, state in states.items():
            click.echo(f"{name:<18} {state}")
        raise SystemExit(any(state.startswith("blocked") for state in states.values()))
    with spark_noise(address(lake)):
        built = build(
            lake, raw, tables, seasons, master=master, drop_missing=drop_missing, say=click.echo
        )
    if not built:
        click.echo("Everything is up to date.")
    elif "games" in built and "predictions" in Lake(lake).tables():
        from sportlake.training.betting.ledger import grade

        grade(Lake(lake))
