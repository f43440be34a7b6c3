"""Options that several commands share. Those left out come from the settings."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

DAY = click.DateTime(["%Y-%m-%d"])


def _or_setting(name: str) -> Callable[[click.Context, click.Parameter, Any], Any]:
    def choose(context: click.Context, parameter: click.Parameter, value: Any) -> Any:
        if value:
            return list(value) if parameter.multiple else value
        from sportlake.lake.settings import load

        return getattr(load(), name)

    return choose


def _seasons(context: click.Context, parameter: click.Parameter, text: str | None) -> range | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d{4})(?:-(\d{4}))?", text.strip())
    if not found or not (seasons := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise click.BadParameter("give one season or a range, such as 2019 or 2010-2019")
    return seasons


def _settings(context: click.Context, option: click.Parameter, pairs: list[str]) -> dict[str, Any]:
    import yaml

    try:
        return {key: yaml.safe_load(value) for key, value in (p.split("=", 1) for p in pairs)}
    except (ValueError, yaml.YAMLError) as error:
        raise click.BadParameter("give a setting and its value, such as epochs=10") from error


lake_option = click.option(
    "--lake", metavar="LAKE", callback=_or_setting("lake"), help="The lake: a folder or s3://."
)
raw_option = click.option(
    "--raw",
    metavar="RAW",
    multiple=True,
    callback=_or_setting("raw"),
    help="A folder of raw files, or s3://. May repeat.",
)
seasons_option = click.option(
    "--seasons", metavar="FROM-TO", callback=_seasons, help="Such as 2019 or 2010-2019."
)
format_option = click.option(
    "--format",
    "format",
    type=click.Choice(["table", "csv", "json", "parquet"]),
    default="table",
    show_default=True,
)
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
