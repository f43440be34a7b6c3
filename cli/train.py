"""`sportlake train`."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from sportlake.cli.options import DAY, lake_option


def _settings(context: click.Context, option: click.Parameter, pairs: list[str]) -> dict[str, Any]:
    import yaml

    try:
        return {key: yaml.safe_load(value) for key, value in (p.split("=", 1) for p in pairs)}
    except (ValueError, yaml.YAMLError) as error:
        raise click.BadParameter("give a setting and its value, such as epochs=10") from error


out_option = click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.",
)
seed_option = click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
set_option = click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_settings,
    help="Change one of the model's settings. May repeat.",
)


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
