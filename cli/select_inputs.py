"""`sportlake select-inputs`."""

from datetime import datetime
from typing import Any

import click

from sportlake.cli.options import DAY, format_option, lake_option, seed_option, set_option


@click.command("select-inputs")
@click.argument("model")
@lake_option
@click.option("--before", type=DAY, required=True, help="Leave games from this day on unseen.")
@click.option(
    "--estimator", type=click.Choice(["linear", "forest"]), default="linear", show_default=True
)
@seed_option
@set_option
@format_option
def command(
    model: str,
    lake: str,
    before: datetime,
    estimator: str,
    seed: int,
    settings: dict[str, Any],
    format: str,
) -> None:
    """Rank a game model's inputs by recursive elimination, with variance inflation."""
    import os

    from sportlake.lake.logs import noise_to
    from sportlake.lake.output import show
    from sportlake.lake.reader import Lake
    from sportlake.training.games.model import game_model
    from sportlake.training.games.selection import select

    with noise_to(os.devnull):
        chosen = game_model(model, seed, settings)
    show(select(chosen, Lake(lake), before.date(), estimator), format)
