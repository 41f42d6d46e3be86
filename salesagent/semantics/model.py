"""The contents of a semantic file. docs/semantic-file.md describes each field."""

import datetime
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from salesagent.semantics.periods import MONTH_NAMES, WEEKDAY_NAMES
from salesagent.spelling import singular

FORMAT_VERSION = 1
REDUCTION = "reduction"  # the inferred dimension that says whether a row has a discount
AGGREGATES = ("sum", "count", "count_distinct", "average", "min", "max")


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise ValueError("give a time zone such as Europe/Berlin or UTC") from None
    return name


def _month_number(value: object) -> object:
    names = [name.lower() for name in MONTH_NAMES]
    if not isinstance(value, str) or value.isdigit():
        return value
    if value.lower() not in names:
        raise ValueError("give a month, such as april or 4")
    return names.index(value.lower()) + 1


def _currency_code(code: str) -> str:
    if not (len(code) == 3 and code.isascii() and code.isalpha()):
        raise ValueError("give a code of three letters, such as USD or EUR")
    return code.upper()


def _known_weekday(name: str) -> str:
    if name.lower() not in WEEKDAY_NAMES:
        raise ValueError("give a weekday, such as monday or sunday")
    return name.lower()


Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", populate_by_name=True, coerce_numbers_to_str=True)

    # Why the inference is not sure of this part. `salesagent init` writes it as a comment.
    unsure: str | None = None


class Join(Part):
    from_: Names = Field(alias="from")
    to: Names
    cardinality: Literal["many_to_one", "one_to_one"] = "many_to_one"
    as_: str | None = Field(None, alias="as")
    where: str | None = None  # the only rows of `to` that are ever read, such as each customer's current one


class Fact(Part):
    date: str | None = None
    grain: Literal["day", "month", "year"] = "day"
    currency: str | None = None
    also_in: Names = []  # further tables that hold rows of it
    overlap_key: str | None = None  # their rows are skipped where the fact's own table has this column's value


class StandingFilter(Part):
    description: str
    exclude: str
    facts: Names = []  # none: every fact that reaches its columns
    holds_in_splits: bool = False  # it gives way only to a question that names a value of its column


class Metric(Part):
    fact: str | None = None
    sum: str | None = None
    count: str | None = None
    count_distinct: str | None = None
    average: str | None = None
    min: str | None = None
    max: str | None = None
    formula: str | None = None
    where: str | None = None
    unit: Literal["number", "money", "percent"] = "number"
    counts: str | None = None
    description: str | None = None
    synonyms: Names = []

    @model_validator(mode="after")
    def _has_one_definition(self) -> Self:
        if sum(getattr(self, name) is not None for name in (*AGGREGATES, "formula")) != 1:
            raise ValueError(f"give exactly one of {', '.join(AGGREGATES)} and formula")
        if self.formula is None and not self.fact:
            raise ValueError("name the table whose rows it aggregates, as `fact`")
        if self.formula is not None and (self.fact or self.where):
            raise ValueError("a formula takes no `fact` or `where`; the metrics in it have their own")
        return self

    @property
    def aggregate(self) -> tuple[str, str]:
        """The kind of aggregate, and the SQL that it is taken over."""
        return next((name, sql) for name in AGGREGATES if (sql := getattr(self, name)) is not None)


class Dimension(Part):
    sql: str
    key: str | None = None
    same_as: Names = []  # the same values in tables that no join connects
    only_when_named: bool = False
    description: str | None = None
    synonyms: Names = []


class Verified(Part):
    question: str
    sql: str | None = None
    query: dict[str, Any] | None = None  # a metric query

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        if bool(self.sql) == bool(self.query):
            raise ValueError("give either sql or query")
        return self


class Semantics(Part):
    version: Literal[1] = 1
    name: str | None = None
    currency: Annotated[str, AfterValidator(_currency_code)] | None = None
    time_zone: Annotated[str, AfterValidator(_known_zone)] | None = None
    fiscal_year_start: Annotated[int, BeforeValidator(_month_number), Field(ge=1, le=12)] = 1
    week_start: Annotated[str, AfterValidator(_known_weekday)] = "monday"
    hidden: Names = []
    joins: list[Join] = []
    facts: dict[str, Fact] = {}
    filters: list[StandingFilter] = []
    metrics: dict[str, Metric] = {}
    dimensions: dict[str, Dimension] = {}
    glossary: dict[str, str] = {}
    verified: list[Verified] = []


class Option(Part):
    label: str
    filter: StandingFilter | None = None  # that it adds
    metrics: dict[str, str] = {}  # that it defines as other ones, such as revenue


class Doubt(Part):
    """Something that changes the numbers, and that the data does not settle."""

    subject: str  # that a reply is remembered under
    question: str
    assumption: str  # ends the description of each metric that depends on it, until it is settled
    options: list[Option]  # the first is assumed
    is_pressing: bool = False  # the first is unlikely, so it is asked even where no other option gives an answer
    until: datetime.date | None = None  # it has no bearing on later days


class FiscalYear(Part):
    """One that the data shows. It holds only for a question that speaks of it."""

    column: str
    start: int | None  # the month, if the column's values fit one


class Inferred(Semantics):
    doubts: list[Doubt] = []
    fiscal_year: FiscalYear | None = None
    obstacle: str | None = None  # why sales that were found cannot be measured


def spoken(name: str) -> str:
    """A metric, a dimension or a formula, as it is said."""
    numerator, _, denominator = (
        name.replace("_", " ").replace(" - ", " less ").replace(" + ", " plus ").partition(" / ")
    )
    if denominator in ("target", "revenue"):
        return f"{numerator} as a share of {denominator}"
    return f"{numerator} per {singular(denominator)}" if denominator else numerator
