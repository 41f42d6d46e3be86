"""What a model can do beyond plain tool calls. Each ability is assumed until the service rejects it."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

import openai

from salesagent.agent.providers import Provider
from salesagent.agent.replies import Item
from salesagent.files import digest
from salesagent.settings import Settings

# The first two are the types of their hosted tools.
Ability = Literal["programmatic_tool_calling", "tool_search", "encrypted_reasoning", "responses"]
HOSTED: tuple[Ability, ...] = ("programmatic_tool_calling", "tool_search")

_REMEMBERED_SECONDS = 30 * 86_400  # a deployment may get a newer model under the same name
_BLAMED_BY: dict[Ability, str] = {
    "programmatic_tool_calling": r"programmatic|allowed_callers|output_schema|\bcaller\b",
    "tool_search": r"tool.search|defer_loading",
    "encrypted_reasoning": r"encrypted|include",
}
_NO_RESPONSES = re.compile(r"(not |un)support[^.]{0,30}responses|operation ?(not ?|is un)supported", re.I)


class Abilities:
    """Safe to share between threads. A rejection is an empty file, so that other processes know of it too."""

    def __init__(self, provider: Provider, settings: Settings) -> None:
        self._provider, self._settings = provider, settings
        self._rejected: set[Ability] = set()

    def has(self, ability: Ability) -> bool:
        settings = self._settings
        if ability == "responses" and (settings.api != "auto" or self._provider.is_chat):
            return settings.api == "responses"
        if ability in self._rejected or (ability != "responses" and not self.has("responses")):
            return False
        if ability == "programmatic_tool_calling" and settings.programs != "auto":
            return settings.programs == "hosted"
        # Local servers drop a tool of an unknown type without a word.
        return (ability not in HOSTED or self._provider.hosts_tools) and not self._is_remembered(ability)

    def reject(self, ability: Ability) -> None:
        self._rejected.add(ability)
        with suppress(OSError):  # then it is only found out again
            self._settings.home.mkdir(0o700, parents=True, exist_ok=True)
            self._file(ability).parent.mkdir(exist_ok=True)
            self._file(ability).touch()

    def blamed(self, error: openai.APIStatusError, body: Item) -> Ability | None:
        """The one that this request used and the error speaks of."""
        said, is_invalid = f"{error.message} {error.body}", error.status_code in (400, 422)
        used = {
            ability: place for place, tool in enumerate(body["tools"]) for ability in HOSTED if tool["type"] == ability
        }
        patterns = {ability: rf"{_BLAMED_BY[ability]}|tools[\[.]{place}\b" for ability, place in used.items()}
        if "include" in body:
            patterns["encrypted_reasoning"] = _BLAMED_BY["encrypted_reasoning"]
        # The first that it names: a list of what is supported may follow.
        places = {ability: found.start() for ability, p in patterns.items() if (found := re.search(p, said, re.I))}
        if places and is_invalid:
            return min(places, key=places.__getitem__)
        is_of_the_name = isinstance(error.body, dict) and re.search("model|deployment", said, re.I)
        is_missing = (error.status_code in (404, 405, 501) and not is_of_the_name) or _NO_RESPONSES.search(said)
        return "responses" if is_missing and self._settings.api == "auto" and not self._provider.is_openai else None

    def _is_remembered(self, ability: Ability) -> bool:
        with suppress(OSError):
            return time.time() - self._file(ability).stat().st_mtime < _REMEMBERED_SECONDS
        return False

    def _file(self, ability: Ability) -> Path:
        model = digest(f"{self._provider.base_url} {self._provider.model}", 16)
        return self._settings.home / "models" / f"v1-{model}-lacks-{ability}"
