"""A seeded simulator that writes raw files in the real formats."""
