"""Games, events and player lines, from Retrosheet and, until it publishes, other sources."""
