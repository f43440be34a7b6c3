"""Bringing a lake up to date with its raw files."""

from sportlake.jobs.runner.build import build

__all__ = ["build"]
