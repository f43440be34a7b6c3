"""The MLB Stats API: game feeds and schedules, for games that Retrosheet has yet to publish."""
