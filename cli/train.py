"""`sportlake train`."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from sportlake.cli.options import DAY, lake_option, out_option, seed_option, set_option


@click.command("train")
@click.argument("model")
@lake_option
@out_option
@click.option("--test-from", type=DAY, help="The first test date. [default: the last season]")
@click.option("--valid-from", type=DAY, help="The first validation date.")
@seed_option
@set_option
def command(
    model: str,
    lake: str,
    out: Path,
    test_from: datetime | None,
    valid_from: datetime | None,
    seed: int,
    settings: dict[str, Any],
) -> None:
    """Train MODEL, score it on later dates, and save it with a report."""
    from sportlake.training.train import summary, train

    test, valid = (day.date() if day else None for day in (test_from, valid_from))
    click.echo(summary(train(model, lake, out, test, seed, valid, settings)))
    click.echo(f"Report: {out / 'report.html'}")
