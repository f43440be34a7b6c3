"""`sportlake reproduce`."""

from pathlib import Path

import click

from sportlake.cli.options import format_option, lake_option, out_option, raw_option


@click.group("reproduce")
def command() -> None:
    """Set a published study's results beside ours."""


@command.command()
@lake_option
@out_option
@click.option("--seeds", type=click.IntRange(1), default=5, show_default=True)
@click.option("--season", type=int, default=2019, show_default=True, help="The season to bet on.")
@format_option
def betting(lake: str, out: Path, seeds: int, season: int, format: str) -> None:
    """The moneyline study's table of profits."""
    from sportlake.lake.output import show
    from sportlake.lake.reader import Lake
    from sportlake.training.betting.reproduce import reproduce

    show(reproduce(Lake(lake), out, seeds, season), format)


@command.command()
@raw_option
@lake_option
@out_option
def rushing(raw: list[str], lake: str, out: Path) -> None:
    """The rushing study's four networks and ours, from the NFL files to one report."""
    from sportlake.jobs.runner import build
    from sportlake.lake.logs import spark_noise
    from sportlake.lake.storage import address
    from sportlake.training.model import model_names
    from sportlake.training.train import summary, train

    with spark_noise(address(lake)):
        build(lake, raw, ["nfl_rushes"], say=click.echo)
    rivals = [name for name in model_names() if name.startswith("rush-")]
    click.echo(summary(train("rush", lake, out, settings={"rivals": rivals})))
    click.echo(f"Report: {out / 'report.html'}")


@command.command()
@lake_option
@out_option
@click.option("--season", type=int, help="[default: the latest with tracked pitches]")
@click.option(
    "--baseline-on",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Only score the type baseline, on this file of pitchers and pitch types.",
)
def pitches(lake: str, out: Path, season: int | None, baseline_on: Path | None) -> None:
    """The pitch prediction study's three tables."""
    import pyarrow as pa

    from sportlake.lake.files import RawFile
    from sportlake.lake.output import show
    from sportlake.lake.reader import Lake
    from sportlake.training.pitches import reproduce as study
    from sportlake.training.train import write_metrics

    if baseline_on:
        nll = study.baseline_on(RawFile.at(baseline_on))
        out.mkdir(parents=True, exist_ok=True)
        write_metrics({"file": baseline_on.name, "test": {"nll": nll}}, out)
        click.echo(f"Per-pitcher baseline: {nll:.3f} (published: 1.30)")
        return
    tables = study.reproduce(Lake(lake), out, season, say=lambda line: click.echo(line, err=True))
    for title, rows in tables.items():
        click.echo(f"\n{title}")
        show(pa.Table.from_pylist(rows), "table")
