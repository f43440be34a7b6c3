"""Tables made from tracked pitches."""

from sportlake.features.pitches.arsenal import pitcher_arsenal
from sportlake.features.pitches.trend import pitcher_trend

__all__ = ["pitcher_arsenal", "pitcher_trend"]
