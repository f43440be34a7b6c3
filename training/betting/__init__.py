"""Turning chances into bets, settling them, and telling an edge from luck."""
