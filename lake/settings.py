"""Settings: conf/ first, then the user's sportlake.yaml, then SPORTLAKE_* variables."""

import os
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BeforeValidator, TypeAdapter, ValidationError
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from sportlake.lake.errors import UsageError, unknown

USER_FILE = Path("sportlake.yaml")


def _folders(value: Any) -> Any:
    return value.split(",") if isinstance(value, str) else value


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SPORTLAKE_", env_nested_delimiter="__")

    lake: str
    raw: Annotated[list[str], NoDecode, BeforeValidator(_folders)]
    master: str
    driver_memory: str
    spark: dict[str, str | int | bool] = {}
    tables: dict[str, dict[str, Any]] = {}
    models: dict[str, dict[str, Any]] = {}
    schedule: dict[str, Any] = {}

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def bundled(name: str) -> bytes:
    """A file of conf/."""
    return files("sportlake.conf").joinpath(name).read_bytes()


def _user_file() -> dict[str, Any]:
    if not USER_FILE.exists():
        return {}
    try:
        with USER_FILE.open("rb") as stream:
            values = yaml.safe_load(stream) or {}
    except yaml.YAMLError as error:
        raise UsageError(f"{USER_FILE} is not valid YAML: {error}") from error
    if not isinstance(values, dict):
        raise UsageError(f"{USER_FILE} must hold lines such as 'lake: data/lake'.")
    return {str(name).lower(): value for name, value in values.items()}


def load() -> Settings:
    try:
        return Settings(**yaml.safe_load(bundled("sportlake.yaml")) | _user_file())
    except ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"]))
        if fault["type"] == "extra_forbidden":
            raise unknown(f"{USER_FILE} setting", name, list(Settings.model_fields)) from error
        place = "the environment" if f"SPORTLAKE_{name.upper()}" in os.environ else USER_FILE
        raise UsageError(f"Setting {name} in {place}: {fault['msg']}.") from error


def _section(folder: str, name: str, *overrides: Mapping[str, Any]) -> dict[str, Any]:
    path = files("sportlake.conf").joinpath(f"{folder}/{name}.yaml")
    values = (yaml.safe_load(path.read_bytes()) if path.is_file() else None) or {}
    if parent := values.pop("extends", None):
        values = _section(folder, parent) | values
    for setting, value in (item for override in overrides for item in override.items()):
        if setting not in values:
            raise unknown(f"{name} setting", setting, list(values))
        # The default gives the type: variables are always text, and YAML reads 1e-3 as text too.
        kind = Any if values[setting] is None or value is None else type(values[setting])
        try:
            values[setting] = TypeAdapter(kind).validate_python(value)
        except ValidationError as error:
            raise UsageError(f"Setting {setting} of {name}: {error.errors()[0]['msg']}.") from error
    return values


def table_settings(name: str) -> dict[str, Any]:
    """conf/tables/NAME.yaml, with the user's `tables: NAME:` laid over it."""
    return _section("tables", name, load().tables.get(name, {}))


def model_settings(name: str, overrides: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """conf/models/NAME.yaml over any that it `extends`, then the user's, then `overrides`."""
    return _section("models", name, load().models.get(name, {}), overrides or {})
