from pathlib import Path

import click

SEED = 0
MODELS = {"win": {}, "pitch-type": {"epochs": 3}, "pitch-location": {"epochs": 3}, "rush": {}}


@click.command()
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="sportlake-demo",
    show_default=True,
)
def command(folder: Path) -> None:
    """Simulate three sports, build a lake and train models on it."""
    import shlex

    from sportlake.demo.everything import MARK, write
    from sportlake.jobs.runner import build
    from sportlake.lake import session
    from sportlake.lake.logs import spark_noise
    from sportlake.training.train import summary, train

    raw, lake = folder / "raw", folder / "lake"
    if folder.exists() and any(folder.iterdir()) and not (raw / MARK).exists():
        raise click.UsageError(f"{folder} holds other files; give --dir a new or empty folder.")
    session.require_java()
    click.echo(f"Writing simulated raw files to {raw}")
    write(raw, SEED)
    with spark_noise(str(lake)):
        build(lake, [raw], master="local[*]", say=click.echo)
    for name, settings in MODELS.items():
        out = folder / "models" / name
        click.echo(f"\nTraining {name}")
        click.echo(summary(train(name, lake, out, seed=SEED, settings=settings)))
        click.echo(f"Report: {out / 'report.html'}")
    click.echo("\nAll of this is simulated, and says nothing of real games. Look around with:")
    click.echo(f"  sportlake tables --lake {shlex.quote(str(lake))}")
