"""Tables made from tracked pitches."""

from sportlake.features.pitches.arsenal import pitcher_arsenal
from sportlake.features.pitches.context import pitch_features
from sportlake.features.pitches.trend import pitcher_trend

__all__ = ["pitch_features", "pitcher_arsenal", "pitcher_trend"]
