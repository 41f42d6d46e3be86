"""Takes one question to its answer."""

from collections.abc import Generator, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from salesagent.answering.charting import over_time, with_chart
from salesagent.answering.conversation import Conversation
from salesagent.answering.doubting import doubt_behind, picked, question_back
from salesagent.answering.examples import example_questions
from salesagent.answering.readings import chosen_option, measure_readings, name_options
from salesagent.charts import asked_kind
from salesagent.errors import QueryError, QueryTimeout, Refused, SalesAgentError, WritableRole
from salesagent.events import Event, Step
from salesagent.formatting import capitalized, listing
from salesagent.history.turns import Turn
from salesagent.reader import AnalysisCall, NotUnderstood, Reader, Understanding, WhichName
from salesagent.results import Analysis, Answer, Result, Usage
from salesagent.semantics.inference.doubts import open_doubts, remember, settle, settle_as_replied
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.measuring import Measurement
from salesagent.semantics.model import Doubt, Option, Verified
from salesagent.semantics.query import MetricQuery
from salesagent.semantics.relative_dates import with_dates
from salesagent.spelling import phrase_key
from salesagent.summary import summary_by_code
from salesagent.tools.extras import Extras
from salesagent.tools.toolbox import Toolbox, Who

if TYPE_CHECKING:
    from salesagent.agent.model import Model
    from salesagent.agent.prose import ProseCheck

_NAME_A_MODEL = (
    "For other questions, name a model: set SALESAGENT_MODEL with OPENAI_API_KEY or OPENAI_BASE_URL, "
    "or AZURE_OPENAI_DEPLOYMENT with AZURE_OPENAI_ENDPOINT."
)
_NO_SALES = "I found no sales in this database. `salesagent init` writes a file in which to define them."
_VERIFIED = "This is a verified question of the semantic file."
Events = Generator[Event, None, Answer]


@dataclass
class Route:
    """The agent's modules are imported only where there is a model: they load the OpenAI SDK."""

    question: str
    conversation: Conversation
    reader: Reader
    model: "Model | None"
    toolbox: Toolbox
    extras: Extras
    _meant: str = ""  # the question, or the earlier one that it is a reply about
    _is_a_reply: bool = False
    # What the next question starts from.
    _is_asked: bool = True
    _items: list[dict[str, Any]] | None = None
    _query: dict[str, Any] | None = None
    _options: dict[str, dict[str, Any] | str] = field(default_factory=dict)

    @property
    def layer(self) -> SemanticLayer:
        return self.reader.layer

    @property
    def usage(self) -> Usage:
        return self.toolbox.audit.usage

    def answer(self) -> Events:
        offered = self.conversation.options
        if (doubt := doubt_behind(self.layer, offered)) and (chosen := picked(doubt, self.question)):
            return (yield from self._after_reply(doubt, chosen, str(offered[chosen[0].label])))
        settle_as_replied(self.layer.semantics, self.layer.database)  # perhaps in another process
        return (yield from self._answer_to(self.question))

    def _after_reply(self, doubt: Doubt, chosen: list[Option], question: str) -> Events:
        self._is_a_reply = True
        settle(self.layer.semantics, doubt, chosen)
        try:
            remember(self.layer.database, doubt, chosen)
            notice = "I will remember that for this database."
        except SalesAgentError as error:
            notice = f"Your reply could not be saved, so I will ask again next time. {error}"
        answer = yield from self._answer_to(question)
        return replace(answer, notices=[*answer.notices, notice])

    def _answer_to(self, question: str) -> Events:
        self._meant = question
        words, kind = asked_kind(question)
        last = self.conversation.turns[-1] if self.conversation.turns else None
        if not words and last and last.answer.status == "answered" and last.answer.results:
            self._keep_the_query()
            self._is_asked = False
            yield from last.answer.results
            return with_chart(replace(last.answer, notices=[]), kind)
        is_charted = words != question and kind in (None, "line", "bar")
        return with_chart((yield from self._either_way(words or question, is_charted)), kind)

    def _either_way(self, words: str, is_charted: bool) -> Events:
        try:
            return (yield from self._through_reader(words, is_charted))
        except (WritableRole, QueryTimeout):
            raise
        except (NotUnderstood, Refused, QueryError) as problem:
            if self.model:
                return (yield from self._through_agent(self.model))
            if isinstance(problem, QueryError):
                raise
            return self._without_a_model(problem)

    def measure(self, query: Mapping[str, Any]) -> Events:
        """A metric query that the user gave in place of words."""
        self.model, self._is_asked = None, False
        return (
            yield from self._measured(Understanding([self.layer.query_from(query, self.toolbox.cancel)], []), "user")
        )

    def run_sql(self, sql: str) -> Events:
        """A person's own SQL: its rows are shown beside any findings, but nothing is said of them then."""
        self.model, self._is_asked = None, False
        yield Step("Running a query", "run_sql")
        result = self.toolbox.call("run_sql", {"sql": sql}, "user")
        if result.standing_findings:
            yield result
            return Answer("answered", "This query failed a check, so its numbers may be wrong.", [result])
        return (yield from self._worded(result, ""))

    def turn(self, answer: Answer) -> Turn:
        answer = replace(answer, usage=self.usage, source=self.layer.database.label, options=list(self._options))
        # In the form in which a model would have answered it, for a follow-up that goes to the agent.
        said = answer.text.partition("\n\n")[0] + "".join(
            f"\n\nSQL:\n{result.sql}" for result in answer.results[-1:] if result.sql
        )
        exchange = [
            {"type": "message", "role": role, "content": text}
            for role, text in (("user", self.question), ("assistant", said))
        ]
        items = exchange if self._items is None else self._items
        return Turn(self.question, answer, self.layer.calendar.today, items, self._query, self._options, self._is_asked)

    def _through_agent(self, model: "Model") -> Events:
        from salesagent.agent.loop import Agent

        tools, notices = self.extras.remote(self.toolbox.cancel)
        self.toolbox.add_extras(tools)
        agent = Agent(model, self.toolbox, self._prose_check())
        answer = yield from agent.answer(self.conversation.history)
        self._items, self._options = agent.items, {}
        self._query = answer.results[-1].query if answer.results and answer.status == "answered" else None
        return replace(answer, notices=[*notices, *answer.notices])

    def _through_reader(self, words: str, is_charted: bool) -> Events:
        keys = {phrase_key(self.question), phrase_key(words)}
        if verified := next((v for v in self.layer.semantics.verified if phrase_key(v.question) in keys), None):
            return (yield from self._verified(verified))
        understanding = self._understand(words)
        if understanding.analysis:
            return (yield from self._analysed(understanding.analysis, understanding))
        if is_charted:
            understanding = replace(understanding, queries=list(map(over_time, understanding.queries)))
        return (yield from self._measured(understanding, "reader"))

    def _verified(self, verified: Verified) -> Events:
        if verified.query:
            query = self.layer.query_from(verified.query, self.toolbox.cancel)
            return (yield from self._measured(Understanding([query], [_VERIFIED]), "reader"))
        assert verified.sql
        yield Step("Running a verified query", "run_sql")
        result = self.toolbox.call("run_sql", {"sql": with_dates(verified.sql, self.layer.calendar)}, "reader")
        if findings := result.standing_findings:
            raise Refused(f"The verified query for this question fails a check. {findings[0].message}")
        return (yield from self._worded(result, _VERIFIED))

    def _understand(self, words: str) -> Understanding:
        offered = self.conversation.options
        is_new = self._is_a_reply or doubt_behind(self.layer, offered)
        chosen = words if is_new else chosen_option(words, offered) or words
        if not isinstance(chosen, str):
            return Understanding([chosen], [])
        if not self.layer.semantics.metrics:
            raise NotUnderstood(_NO_SALES)
        self._meant = self._meant if chosen == words else chosen
        return self.reader.read(chosen, self.conversation.query, self.toolbox.cancel, self.conversation.analysis)

    def _measured(self, understanding: Understanding, who: Who) -> Events:
        yield Step("Measuring", "query_metrics")
        with self.toolbox.audit.recording(who, "query_metrics") as call:
            measured, *rivals = measure_readings(self.layer, understanding.queries, self.toolbox.cancel)
            call.returned(measured.result)
        if who == "reader" and (asked := self._about_a_doubt(measured)):
            return asked
        if rivals:
            self._keep_the_query()
            self._options = {name: q.as_json() for name, q in name_options(self.layer, [measured, *rivals]).items()}
            return Answer("clarify", f"Do you mean {listing(list(self._options), 'or')}? They give different numbers.")
        self._query = measured.query.as_json()
        return (yield from self._from_measurement(measured, understanding.notes))

    def _about_a_doubt(self, measured: Measurement) -> Answer | None:
        if not (found := question_back(self.layer, measured, self.toolbox.cancel)):
            return None
        self._keep_the_query()
        self._options = {option.label: self._meant for option in found[0].options}
        return Answer("clarify", found[1])

    def _analysed(self, call: AnalysisCall, understanding: Understanding) -> Events:
        if understanding.queries and open_doubts(self.layer.semantics):
            overall = self.layer.measure(MetricQuery(understanding.queries[0].metrics), self.toolbox.cancel)
            if asked := self._about_a_doubt(overall):
                return asked
        yield Step("Analysing", call.tool)
        analysis: Analysis = self.toolbox.call(call.tool, call.arguments, "reader")
        self._query = {
            **(understanding.queries[0].as_json() if understanding.queries else {}),
            "analysis": asdict(call),
        }
        yield from analysis.results
        basis = " ".join([*understanding.notes, *analysis.notes, *(f"{capitalized(d)}." for d in analysis.definitions)])
        return Answer("answered", f"{analysis.text}\n\n{basis}".strip(), analysis.results, figures=analysis.figures)

    def _from_measurement(self, measured: Measurement, liberties: list[str]) -> Events:
        reading = replace(measured.reading, notes=[*liberties, *measured.reading.notes])
        result = replace(measured.result, reading=reading)
        if measured.is_uncovered and measured.is_empty:
            return Answer("declined", summary_by_code([result])[0])
        if measured.is_uncovered and measured.query.compare:
            return Answer("declined", " ".join(["One of the periods has no data.", *reading.notes]))
        basis = [f"{capitalized(line)}." for line in [*reading.definitions, *measured.standing]]
        stated = " ".join([*basis, self.layer.origin]).strip()
        return (yield from self._worded(result, stated, self.layer.how_to_change, not measured.is_empty))

    def _worded(self, result: Result, basis: str, advice: str = "", by_model: bool = True) -> Events:
        if self.model and by_model:
            from salesagent.agent.replies import ModelDeclined
            from salesagent.agent.wording import ReadingRejected, word_answer

            yield Step("Asking the model")
            prose = self._prose_check()
            try:
                text = word_answer(self.model, result, prose, self.usage, self.toolbox.cancel)
            except ReadingRejected:
                raise NotUnderstood from None
            except ModelDeclined as refusal:
                return Answer("declined", str(refusal))
            if text:
                yield result
                return Answer("answered", text, [result], figures=prose.figures)
        yield result
        summary, figures = summary_by_code([result])
        text = f"{summary}\n\n{f'{basis} {advice}'.strip()}".strip()
        return Answer("answered", text, [result], figures=figures, advice=advice)

    def _prose_check(self) -> "ProseCheck":
        from salesagent.agent.prose import ProseCheck

        said, dialect = self.conversation, self.layer.database.dialect.sqlglot_name
        return ProseCheck([*said.questions, self.question], said.results, said.citations, dialect)

    def _keep_the_query(self) -> None:
        """A question that got no answer does not end what a follow-up can build on."""
        self._query = self.conversation.turns[-1].query if self.conversation.turns else None

    def _without_a_model(self, problem: Exception) -> Answer:
        self._keep_the_query()
        self._items = []
        passages, notices = self.extras.best_passages(self.question, self.toolbox.cancel)
        if isinstance(problem, WhichName) and not passages:
            self._options = {name: self._meant.replace(problem.typed, name, 1) for name in problem.names}
            return Answer("clarify", str(problem))
        if passages:
            quoted = "".join(f"\n\n{passage.place}:\n{passage.text}" for passage in passages)
            text = f"{problem} With no model I cannot answer it, but these passages match:{quoted}"
            return Answer("declined", text, citations=passages, notices=notices)
        examples = "".join(f"\n  {question}" for question in example_questions(self.layer))
        offer = f"\n\nWith no model I can answer questions like:{examples}" if examples else ""
        return Answer("declined", f"{problem}{offer}\n\n{_NAME_A_MODEL}", notices=notices)
