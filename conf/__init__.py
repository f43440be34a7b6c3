"""Default settings and small reference tables."""
