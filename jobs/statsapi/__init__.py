"""The MLB Stats API: game feeds and schedules, for the season that Retrosheet has yet to publish."""
