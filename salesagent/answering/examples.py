"""Questions that the reader can answer on a given database."""

from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.model import spoken
from salesagent.spelling import plural


def example_questions(layer: SemanticLayer) -> list[str]:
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
