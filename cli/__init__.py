"""Thin commands. Each module holds one `command` and imports its work lazily."""
