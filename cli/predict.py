"""`sportlake predict`."""

from datetime import datetime
from pathlib import Path

import click

from sportlake.cli.options import DAY, lake_option


@click.command("predict")
@click.argument("model_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
@lake_option
@click.option("--date", "day", type=DAY, help="The day to predict. [default for games: today]")
@click.option(
    "--format",
    "format",
    type=click.Choice(["table", "csv", "json", "parquet", "html"]),
    help="[default: by the ending of --out, or table]",
)
@click.option("--layout", help="Another set of columns, if the model has one, such as kaggle.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="A file to write.")
@click.option("--allow-stale", is_flag=True, help="Go on although recent results are missing.")
def command(
    model_dir: Path,
    lake: str,
    day: datetime | None,
    format: str | None,
    layout: str | None,
    out: Path | None,
    allow_stale: bool,
) -> None:
    """Predict a day with the model saved in MODEL_DIR."""
    from sportlake.lake.output import show
    from sportlake.training.predict import predict

    forecast = predict(model_dir, lake, day.date() if day else None, layout, allow_stale)
    ending = out.suffix.lower().lstrip(".") if out else ""
    format = format or (ending if ending in ("csv", "json", "parquet", "html") else "table")
    if format != "html":
        show(forecast.rows, format, out)
        for note in forecast.notes:
            click.echo(note, err=True)
    elif out:
        forecast.page().write(out)
    else:
        click.echo(forecast.page().html())
