"""The `sportlake` command. Exit codes: 0 done, 1 failed, 2 wrong call."""

import importlib
import pkgutil
import sys
from typing import Any

import click

import sportlake.cli
from sportlake.lake.errors import SportlakeError, UsageError


class Commands(click.Group):
    """Finds the commands among this package's modules."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = {module.name for module in pkgutil.iter_modules(sportlake.cli.__path__)}
        return sorted(name.replace("_", "-") for name in modules - {"main", "options"})

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"sportlake.cli.{name.replace('-', '_')}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (SportlakeError, OSError) as error:
            failure = click.ClickException(str(error))
            failure.exit_code = 2 if isinstance(error, UsageError) else 1  # type: ignore[misc]
            raise failure from error


@click.group(cls=Commands, name="sportlake")
@click.version_option(package_name="sportlake")
def main() -> None:
    """From raw sports files to leak-free features and honest models."""


if __name__ == "__main__":
    sys.exit(main())
