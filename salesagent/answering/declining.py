"""What can be said with no model of a question that the reader did not understand."""

from dataclasses import replace

from salesagent.answering.asked import Asked, Outcome
from salesagent.reader import WhichName
from salesagent.results import Answer
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.model import spoken
from salesagent.spelling import plural

_NAME_A_MODEL = (
    "For other questions, name a model: set SALESAGENT_MODEL with OPENAI_API_KEY or OPENAI_BASE_URL, "
    "or AZURE_OPENAI_DEPLOYMENT with AZURE_OPENAI_ENDPOINT."
)


def declined(asked: Asked, problem: Exception) -> Outcome:
    passages, notices = asked.extras.best_passages(asked.question, asked.cancel)
    options = {}
    if passages:
        quoted = "".join(f"\n\n{passage.place}:\n{passage.text}" for passage in passages)
        text = f"{problem} With no model I cannot answer it, but these passages match:{quoted}"
        answer = Answer("declined", text, citations=passages, notices=notices)
    elif isinstance(problem, WhichName):
        options = {name: asked.question.replace(problem.typed, name, 1) for name in problem.names}
        answer = Answer("clarify", str(problem))
    else:
        examples = "".join(f"\n  {question}" for question in example_questions(asked.layer))
        offer = f"\n\nWith no model I can answer questions like:{examples}" if examples else ""
        answer = Answer("declined", f"{problem}{offer}\n\n{_NAME_A_MODEL}", notices=notices)
    return replace(asked.unanswered(answer, options), items=[])


def example_questions(layer: SemanticLayer) -> list[str]:
    """Some that the reader can answer on this database."""
    semantics, graph = layer.semantics, layer.graph
    questions = [verified.question for verified in semantics.verified[:2]]
    if not (plain := [(name, metric.fact) for name, metric in semantics.metrics.items() if metric.fact]):
        return questions
    name, fact = next((entry for entry in plain if entry[0] == "revenue"), plain[0])
    node, metric = graph.node(fact), spoken(name)
    usable = [
        key
        for key, dimension in semantics.dimensions.items()
        if not dimension.only_when_named and key != "order" and graph.reaches(node, graph.nodes_in(dimension.sql))
    ]
    usable.sort(key=lambda key: not key.endswith(("region", "category", "country", "channel")))
    things = [key for key in ("customer", "product", "rep") if key in usable]
    questions += [f"What was {metric} by {spoken(key)}?" for key in usable[:1]]
    questions += [f"Top 5 {plural(key)} by {metric}" for key in things[:1]]
    if dated := next((f for key, f in semantics.facts.items() if f.date and graph.node(key) == node), None):
        questions.append(f"{metric.capitalize()} by {'year' if dated.grain == 'year' else 'month'}")
    return questions or [f"Total {metric}"]
