"""The contents of a report file. docs/reports.md describes each field."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from salesagent.database.engine import Grain
from salesagent.errors import Refused, UsageError
from salesagent.formatting import listing
from salesagent.reports.mail import checked_address
from salesagent.results import ChartKind
from salesagent.semantics.model import Names
from salesagent.tools.core import Sort
from salesagent.yaml_file import YamlFile

FORMAT_VERSION = 1
ReviewPart = Literal["summary", "trend", "change", "target", "segments", "forecast", "calls", "stock"]
REVIEW_PARTS: tuple[ReviewPart, ...] = get_args(ReviewPart)
AnalysisName = Literal[
    "explain_change", "forecast", "pace_to_target", "customers_to_call", "concentration",
    "retention", "unusual_periods", "stock_cover", "what_if",
]  # fmt: skip
ANALYSES: tuple[AnalysisName, ...] = get_args(AnalysisName)

# Each kind of section, with the keys that it takes beside its own, `title` and `text`.
_KINDS = {
    "review": "",
    "question": "chart rows",
    "metrics": "by where without period grain compare_to sort limit share chart rows",
    "query": "chart rows",
    "sql": "chart rows",
    "analysis": "with_ where without rows",
}
_LOGOS = (".png", ".jpg", ".jpeg", ".svg")
_ADVICE = "A report file has a title and a list of sections. Leave it out for the built-in review."


def _listed(value: object) -> object:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


Addresses = Annotated[list[Annotated[str, AfterValidator(checked_address)]], BeforeValidator(_listed)]
Parts = Annotated[list[ReviewPart], BeforeValidator(lambda v: REVIEW_PARTS if v in ("all", ["all"]) else _listed(v))]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Entry(_Part):
    """One of a file's sections."""

    title: str = ""
    text: str = ""
    review: Parts = []
    question: str = ""
    metrics: Annotated[list[str], BeforeValidator(_listed)] = []
    query: dict[str, Any] = {}
    sql: str = ""
    analysis: AnalysisName | None = None

    by: Annotated[list[str], BeforeValidator(_listed)] = []
    where: dict[str, Names] = {}
    without: dict[str, Names] = {}
    period: str | None = None
    grain: Grain | None = None
    compare_to: str | None = None
    sort: Sort | None = None
    limit: Annotated[int, Field(gt=0)] | None = None
    share: bool = False
    with_: dict[str, Any] = Field({}, alias="with")
    chart: Literal[ChartKind, "none"] | None = None
    rows: Annotated[int, Field(ge=0)] = 20

    @property
    def kind(self) -> str:
        return next((kind for kind in _KINDS if getattr(self, kind)), "text")

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if len([kind for kind in _KINDS if getattr(self, kind)]) > 1 or not getattr(self, self.kind):
            raise ValueError(f"give a section exactly one of {listing(list(_KINDS))}, or text alone")
        if unused := self.model_fields_set - {"title", "text", self.kind, *_KINDS.get(self.kind, "").split()}:
            raise ValueError(f"a section with `{self.kind}` takes no `{min(unused).rstrip('_')}`")
        return self


class Mail(_Part):
    to: Addresses = []  # who gets every report
    each: dict[str, Addresses] = {}  # by rep or region, who gets that one's
    subject: str = ""


class ReportSpec(_Part):
    version: Literal[1] = 1
    title: str = "Sales review"
    logo: str = ""
    period: str | None = None
    metric: str | None = None
    parameters: dict[str, str] = {}
    where: dict[str, Names] = {}
    without: dict[str, Names] = {}
    for_each: str | None = None
    mail: Mail = Mail()
    sections: Annotated[list[Entry], Field(min_length=1, max_length=200)] = [Entry.model_validate({"review": "all"})]


@dataclass(frozen=True)
class ReportFile:
    """Without a `source`, it is the built-in review."""

    spec: ReportSpec
    source: YamlFile | None = None

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.of(YamlFile.read(path, "report file", _ADVICE))

    @classmethod
    def of(cls, source: YamlFile) -> Self:
        # A limit that was left blank must not turn into no limit.
        file = cls(source.contents(ReportSpec, FORMAT_VERSION, verbatim=("where", "without", "parameters")), source)
        with file.blaming("logo"):
            if (logo := file.logo) and not (logo.suffix.lower() in _LOGOS and logo.is_file()):
                raise Refused(f"There is no PNG, JPEG or SVG file at {logo}.")
        return file

    @property
    def logo(self) -> Path | None:
        return self.source.path.parent / Path(self.spec.logo).expanduser() if self.source and self.spec.logo else None

    def mistake(self, problem: object, *place: str | int) -> str:
        return self.source.mistake(place, str(problem)) if self.source else str(problem)

    @contextmanager
    def blaming(self, *place: str | int) -> Iterator[None]:
        """Report a refusal in the block as a mistake at this place in the file."""
        try:
            yield
        except Refused as problem:
            raise UsageError(self.mistake(problem, *place)) from None
