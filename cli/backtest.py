"""`sportlake backtest`."""

from pathlib import Path
from typing import Any

import click

from sportlake.cli.options import lake_option, out_option, seasons_option, seed_option, set_option


@click.command("backtest")
@click.argument("model")
@lake_option
@out_option
@seasons_option
@click.option(
    "--price",
    type=click.Choice(["open", "close"]),
    help="The moneyline to bet at; close also allows first-pitch inputs. [default: open]",
)
@click.option("--retrain-days", type=click.IntRange(1), help="Train again this often in a season.")
@click.option("--min-edge", type=click.FloatRange(0, 1), help="For a line discrepancy, as 0.02.")
@click.option("--kelly-fraction", type=click.FloatRange(0, 1), help="Of the full Kelly stake.")
@click.option(
    "--tried",
    type=click.IntRange(1),
    default=1,
    help="How many backtests you have run on these seasons, for the test against luck.",
)
@seed_option
@set_option
def command(
    model: str,
    lake: str,
    out: Path,
    seasons: range | None,
    price: str | None,
    retrain_days: int | None,
    min_edge: float | None,
    kelly_fraction: float | None,
    tried: int,
    seed: int,
    settings: dict[str, Any],
) -> None:
    """Bet on each season with MODEL trained on earlier games only."""
    if seasons is None:
        raise click.UsageError("Name the seasons to bet on, such as --seasons 2016-2019.")
    from sportlake.training.betting.backtest import backtest
    from sportlake.training.betting.strategies import Rules
    from sportlake.training.train import summary

    rules = Rules.load(min_edge=min_edge, kelly_fraction=kelly_fraction)
    settings |= {"price": price} if price else {}
    metrics = backtest(
        model, lake, out, seasons, seed, retrain_days, tried, settings, rules, click.echo
    )
    click.echo(f"{summary(metrics)}\n{metrics['edge']['verdict']}\nReport: {out / 'report.html'}")
