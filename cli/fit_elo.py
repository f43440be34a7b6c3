"""`sportlake fit-elo`."""

import click

from sportlake.cli.options import lake_option, seasons_option

FITTED_ON = range(2005, 2016)


@click.command("fit-elo")
@lake_option
@seasons_option
def command(lake: str, seasons: range | None) -> None:
    """Fit the Elo settings to 2005-2015, or other seasons, and print them for sportlake.yaml."""
    import yaml

    from sportlake.jobs.elo_fit import fit_elo
    from sportlake.lake.reader import Lake

    settings, loss = fit_elo(Lake(lake), seasons or FITTED_ON)
    click.echo(f"# Log loss on the seasons fitted: {loss:.4f}")
    click.echo(yaml.safe_dump({"tables": {"elo": settings}}, sort_keys=False), nl=False)
