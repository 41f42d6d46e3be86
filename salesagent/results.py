"""What a query and a question return."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from salesagent.formatting import count_of

if TYPE_CHECKING:
    import pandas

Row = tuple[Any, ...]
Status = Literal["answered", "clarify", "declined"]
ChartKind = Literal["line", "bar", "grouped", "stacked", "pie", "waterfall", "deviation", "forecast"]


@dataclass(frozen=True)
class Finding:
    """A reason to doubt the numbers of a valid query."""

    code: str
    message: str
    confirmed: bool = True  # False if the data could not settle it in time
    set_aside: str | None = None  # the model's reason, for an unconfirmed one


@dataclass(frozen=True)
class Figure:
    """A number in an answer's text, and where it comes from."""

    text: str
    start: int  # its place in the answer's text
    derivation: str  # such as "cell" or "total of revenue"
    result: int | None = None  # its index in `Answer.results`; None if it is not from one of those
    cells: list[tuple[int, int]] = field(default_factory=list)  # row and column


@dataclass(frozen=True)
class Reading:
    """A metric query in the business's own words."""

    subject: str  # such as "revenue by region"
    period: str
    filters: list[str]
    definitions: list[str]
    notes: list[str]  # what a reader of the numbers must know
    headline: str = ""  # what was found, as code words it
    figures: list[Figure] = field(default_factory=list)  # those of the headline


@dataclass(frozen=True)
class Result:
    """Rows with unrounded values. `truncated` says that the query had more."""

    sql: str
    columns: list[str]
    rows: list[Row]
    truncated: bool = False
    findings: list[Finding] = field(default_factory=list)
    source: str = ""
    reading: Reading | None = None
    # By column: "number", "percent" or a currency code. Known for metric queries only.
    units: dict[str, str] = field(default_factory=dict)
    # By column: the sum of the rows, where a metric adds up over them.
    totals: dict[str, Any] = field(default_factory=dict)
    # The metric query as JSON, which `Thread.measure` takes back, changed or not.
    query: dict[str, Any] | None = None
    title: str = ""  # of an analysis's table
    queries: list[str] = field(default_factory=list)  # all the SQL behind such a table
    # The kind that was asked for, or that an analysis needs. With none, the shape of the rows decides.
    # A waterfall has a label and a value: the first and last rows are levels, and those between are steps.
    # A forecast has a period, then the columns actual, forecast, low and high.
    chart: ChartKind | None = None

    @property
    def standing_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.set_aside is None]

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self.rows, columns=self.columns)


@dataclass(frozen=True)
class Analysis:
    """What code worked out from several queries. The table that answers comes last in `results`."""

    title: str
    text: str  # the finding, most important sentence first
    results: list[Result]
    notes: list[str] = field(default_factory=list)  # the method and its limits
    figures: list[Figure] = field(default_factory=list)  # those of `text`
    definitions: list[str] = field(default_factory=list)
    queries: list[str] = field(default_factory=list)  # the SQL behind it
    is_sure: bool = False  # whether the cause that it names first is more than chance


@dataclass(frozen=True)
class Citation:
    """A passage from outside the database."""

    source: str  # a file's name, or a server's and its tool's
    page: int | None
    text: str

    @property
    def place(self) -> str:
        return f"{self.source}, page {self.page}" if self.page else self.source


@dataclass
class Usage:
    """What a question cost at the model. `characters` counts whole request bodies."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    characters: int = 0


@dataclass(frozen=True)
class Answer:
    """The reply to a question. The result that answers it comes last in `results`."""

    status: Status
    text: str
    results: list[Result] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    source: str = ""
    figures: list[Figure] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # what went wrong without spoiling the answer
    options: list[str] = field(default_factory=list)  # the replies that a question back expects
    advice: str = ""  # how to change a definition. A text that code wrote ends with it

    def without_advice(self) -> "Answer":
        """For a document, a page or another agent."""
        return replace(self, text=self.text.removesuffix(self.advice).rstrip(), advice="")

    @property
    def checked(self) -> str:
        """Such as "3 figures traced to the data"."""
        is_quoted = any(figure.result is None for figure in self.figures)
        return f"{count_of(len(self.figures), 'figure')} traced to {'their sources' if is_quoted else 'the data'}"
