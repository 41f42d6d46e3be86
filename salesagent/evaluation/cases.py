"""The file of questions: one JSON object a line."""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from salesagent.errors import UsageError


class Case(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    question: str
    id: str = ""
    kind: str = ""
    database: str | None = None
    today: date | None = None
    evidence: str | None = None
    gold_sql: str | None = None
    gold_sql_as_of: str | None = None  # with the clock replaced by `as_of`
    as_of: Annotated[date | None, BeforeValidator(lambda value: value and str(value)[:10])] = None
    tie_at_limit: bool = False
    tools: list[str] = []
    expect: Literal["answer", "refusal"] = "answer"

    @property
    def expects_refusal(self) -> bool:
        return self.expect == "refusal" or self.kind == "unanswerable"

    def gold_for(self, engine: str) -> str | None:
        return (self.model_extra or {}).get(f"gold_sql_{engine}") or self.gold_sql_as_of or self.gold_sql


def read_cases(path: Path) -> list[Case]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"{path} is not text in UTF-8. Save it as UTF-8.") from None
    cases = []
    for number, line in enumerate(lines, 1):
        try:
            cases += [Case.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            problem = error.errors()[0]
            where = "".join(f" ({name})" for name in problem["loc"][:1])
            raise UsageError(
                f'{path}, line {number}{where}: {problem["msg"]}. Each line is one object like {{"question": ...}}.'
            ) from None
        if line.strip() and not cases[-1].id:
            cases[-1].id = f"line {number}"
    if not cases:
        raise UsageError(f"{path} holds no questions.")
    return cases
