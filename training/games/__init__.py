"""Models of who wins a baseball game, and by how much."""
