import click

from sportlake.cli.options import raw_option, seasons_option


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@raw_option
@seasons_option
@click.option("--refresh", is_flag=True, help="Also ask again for files that were taken as final.")
def command(sources: tuple[str, ...], raw: list[str], seasons: range | None, refresh: bool) -> None:
    """Fetch what is new of each SOURCE into the first raw folder.

    The sources are retrosheet, register, weather, savant and statsapi. For odds, elo, guts and
    nfl, it says where to get the files. The default is the current season.
    """
    from sportlake.jobs.downloads import download

    download(sources, raw[0], seasons, refresh, say=click.echo)
