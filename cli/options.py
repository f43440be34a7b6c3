"""Options that several commands share. Those left out come from the settings."""

import re
from collections.abc import Callable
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
