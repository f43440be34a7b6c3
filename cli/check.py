from datetime import datetime

import click

from sportlake.cli.options import DAY, lake_option, raw_option, seasons_option


@click.command()
@lake_option
@click.option("--leaks", is_flag=True, help="Rebuild from cut raw files, and compare features.")
@raw_option
@seasons_option
@click.option("--samples", type=click.IntRange(0), default=4, help="How many dates to cut at.")
@click.option(
    "--date",
    "dates",
    type=DAY,
    multiple=True,
    help="Cut here instead. May repeat.",
)
def command(
    lake: str,
    leaks: bool,
    raw: list[str],
    seasons: range | None,
    samples: int,
    dates: tuple[datetime, ...],
) -> None:
    """Audit every table and report each source's matches, or look for leaks."""
    if leaks:
        _check_leaks(raw, seasons, samples, dates)
    elif seasons or dates:
        raise click.UsageError("--seasons and --date go with --leaks.")
    else:
        _check_tables(lake)


def _check_tables(path: str) -> None:
    from sportlake.jobs.catalog import discover
    from sportlake.jobs.health import audits, join_report
    from sportlake.lake import Lake
    from sportlake.lake.output import show

    lake, catalog = Lake(path), discover()
    found = audits(lake, catalog)
    show(join_report(lake, catalog))
    if failures := [f"{name}: {fault}" for name, faults in found.items() for fault in faults]:
        raise click.ClickException("\n".join(failures))
    if not found:
        raise click.ClickException(f"{lake.path} has no tables to check.")
    click.echo(f"\nAll {len(found)} tables pass their audits.")


def _check_leaks(
    raw: list[str], seasons: range | None, samples: int, dates: tuple[datetime, ...]
) -> None:
    import tempfile

    from sportlake.jobs.leaks import check_leaks
    from sportlake.lake.logs import spark_noise
    from sportlake.lake.output import show

    with spark_noise(tempfile.mkdtemp(prefix="sportlake-")):
        days = [moment.date() for moment in dates]
        found = check_leaks(raw, seasons, dates=days, samples=samples, say=click.echo)
    show(found)
    if found["changed"].null_count < len(found):
        raise click.ClickException("Features changed when later input was cut: that is a leak.")
    click.echo("\nNo morning feature changed at any cut.")
