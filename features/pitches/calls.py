"""What counts as a swing, a whiff and a pitch in the zone."""

WHIFFS = ("swinging_strike", "swinging_strike_blocked", "foul_tip")
SWINGS = (*WHIFFS, "foul", "hit_into_play")
# In feet. Any part of the ball may touch the zone, so half the plate's width includes its radius.
BALL_RADIUS, HALF_WIDTH = 0.12, 0.83
# About the league's: where an estimate starts, before any pitches.
USUAL_WHIFF_SHARE, USUAL_ZONE_SHARE, USUAL_LAUNCH_SPEED = 0.11, 0.48, 82
