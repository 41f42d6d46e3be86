"""Settings: flags first, then the environment, then `salesagent.toml`."""

import os
import tomllib
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, ValidationError

from salesagent.errors import UsageError
from salesagent.spelling import did_you_mean


def _split(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


Count = Annotated[int, Field(gt=0)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]
Patterns = Annotated[tuple[str, ...], BeforeValidator(_split)]


class McpServer(BaseModel):
    """Another program's tools: a command to start, or an address."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, SecretStr] = {}
    url: str | None = Field(None, repr=False)
    headers: dict[str, SecretStr] = {}
    trusted: bool = False
    timeout: Seconds = 20


class Settings(BaseModel):
    """docs/commands.md says what each one does."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    db: str | None = Field(None, repr=False)  # a URL may hold a password
    semantic: Annotated[Path | None, BeforeValidator(lambda value: value or None)] = None
    today: date | None = None
    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("salesagent", appauthor=False))
    hide: Patterns = ()
    reveal: Patterns = ()
    allow_writable_role: bool = False
    history: bool = True
    documents: Path | None = None
    mcp_servers: dict[str, McpServer] = {}
    token: SecretStr | None = None

    model: str | None = None
    base_url: str | None = Field(None, repr=False)
    api_key: SecretStr | None = None
    azure_deployment: str | None = None
    azure_endpoint: str | None = Field(None, repr=False)
    azure_api_key: SecretStr | None = None
    azure_scope: str = "https://ai.azure.com/.default"
    reasoning_effort: str | None = None
    api: Literal["auto", "responses", "chat"] = "auto"
    programs: Literal["auto", "hosted", "local", "off"] = "auto"

    smtp_url: str | None = Field(None, repr=False)
    smtp_password: SecretStr | None = None
    mail_from: str | None = None

    query_timeout: Seconds = 30
    max_rows: Count = 10_000
    max_result_bytes: Count = 32_000_000
    max_query_memory: Count = 2_000_000_000
    max_sql_bytes: Count = 100_000
    max_sql_depth: Annotated[int, Field(gt=0, le=1000)] = 100
    max_question_characters: Count = 10_000
    model_timeout: Seconds = 180
    model_rows: Count = 50
    model_characters: Count = 8_000
    max_requests: Count = 10
    max_output_tokens: Count = 8_000

    @property
    def data_file(self) -> Path | None:
        return Path(self.db).expanduser() if self.db and "://" not in self.db else None

    @property
    def names_a_model(self) -> bool:
        return bool(self.model or self.azure_deployment)


_VENDOR_VARIABLES = {
    "base_url": "OPENAI_BASE_URL",
    "api_key": "OPENAI_API_KEY",
    "azure_deployment": "AZURE_OPENAI_DEPLOYMENT",
    "azure_endpoint": "AZURE_OPENAI_ENDPOINT",
    "azure_api_key": "AZURE_OPENAI_API_KEY",
}
VARIABLES = {name: _VENDOR_VARIABLES.get(name, f"SALESAGENT_{name.upper()}") for name in Settings.model_fields}
_MODEL_NAMES = {"model", "azure_deployment"}


def load_settings(config: str | os.PathLike[str] | None = None, **flags: Any) -> Settings:
    """Merge the three layers. A flag of None, like an empty variable, counts as not given."""
    file = Path(config).expanduser() if config else default_config_file()
    layers: list[tuple[dict[str, Any], Callable[[str], str]]] = [
        (_read_file(file) if config or file.exists() else {}, lambda name: f"{name} in {file}"),
        (
            {name: os.environ.get(variable, "").strip() or None for name, variable in VARIABLES.items()},
            VARIABLES.__getitem__,
        ),
        (flags, str),
    ]
    values: dict[str, Any] = {}
    origins: dict[str, str] = {}
    for layer, describe in layers:
        given = {name: value for name, value in layer.items() if value is not None}
        if given.keys() & _MODEL_NAMES:  # one choice, so the higher layer's replaces the lower one's
            values = {name: value for name, value in values.items() if name not in _MODEL_NAMES}
        values |= given
        origins |= {name: describe(name) for name in given}
    if values.keys() >= _MODEL_NAMES:
        raise UsageError(
            f"Two models are named, by {origins['model']} and by {origins['azure_deployment']}. Remove one."
        )
    if values.get("model") in ("", "none"):
        del values["model"]
    try:
        settings = Settings(**values)
    except ValidationError as error:
        raise UsageError("\n".join(_explain(problem, origins) for problem in error.errors())) from None
    return settings.model_copy(update={"home": settings.home.expanduser().absolute()})


def default_config_file() -> Path:
    """Never one in the current folder: a downloaded project could name an endpoint there."""
    return platformdirs.user_config_path("salesagent", appauthor=False) / "salesagent.toml"


def _read_file(file: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read the settings file {file}: {error.strerror}.") from None
    except ValueError as error:
        raise UsageError(f"The settings file {file} is not valid TOML in UTF-8: {error}.") from None
    for name in ("db", "semantic", "home", "documents"):
        if isinstance(path := values.get(name), str) and "://" not in path:
            values[name] = str(file.parent / Path(path).expanduser())
    return values


def _explain(problem: Any, origins: dict[str, str]) -> str:
    name = problem["loc"][0]
    if problem["type"] == "extra_forbidden":
        return f"Unknown setting {origins[name]}.{did_you_mean(name, Settings.model_fields)}"
    reason = "write the date as YYYY-MM-DD" if name == "today" else problem["msg"]
    return f"The setting {origins[name]} is not valid: {reason}."
