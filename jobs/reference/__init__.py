"""Who and where: the players, parks and team names that every other source joins to."""

from sportlake.jobs.reference.guts import GUTS_SOURCE
from sportlake.jobs.reference.parks import PARKS_SOURCE
from sportlake.jobs.reference.players import PLAYERS_SOURCE
from sportlake.jobs.reference.teams import TEAM_ALIASES_SOURCE

__all__ = ["GUTS_SOURCE", "PARKS_SOURCE", "PLAYERS_SOURCE", "TEAM_ALIASES_SOURCE"]
