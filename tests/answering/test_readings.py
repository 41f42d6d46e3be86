from types import SimpleNamespace

from salesagent.answering.readings import name_options
from salesagent.semantics.query import Filter, MetricQuery


def test_a_filter_on_what_is_split_by_is_an_option_with_a_name():
    queries = [MetricQuery(("revenue",), ("country",), (Filter(name, ("UK",)),)) for name in ("theme", "country")]
    layer = SimpleNamespace(semantics=SimpleNamespace(metrics={}))
    assert list(name_options(layer, [SimpleNamespace(query=query) for query in queries])) == ["theme", "country"]
