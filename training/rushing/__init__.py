"""Forecasts of the yards that a rush gains, made at the handoff."""
