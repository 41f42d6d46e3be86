"""Requests and characters for comparing stock with demand over 50 demo products, by direct calls and by a program.

The model is scripted. Run from the repository: python -m benchmarks.programs
"""

import json
import tempfile

from salesagent import Analyst
from tests.support.model import ScriptedModel, call, hosted_program, python, sql

QUESTION = "For the first 50 products, ask the warehouse and planning systems whether inventory covers demand."
SKUS = "SELECT sku FROM products ORDER BY sku LIMIT 50"
FACTS = """
SELECT p.sku, s.units_on_hand, (SELECT coalesce(sum(units), 0) FROM open_demand d WHERE d.product_id = p.product_id)
FROM products p JOIN stock s ON s.product_id = p.product_id ORDER BY p.sku LIMIT 50
"""
PYTHON = f"""
gaps = {{s: get_demand(s)["requested_units"] - get_inventory(s)["available_units"] for s, in run_sql("{SKUS}")["rows"]}}
short = {{sku: gap for sku, gap in gaps.items() if gap > 0}}
{{"count": len(short), "total": sum(short.values()), "short": short}}
"""
JAVASCRIPT = f"""
const {{rows}} = await tools.run_sql({{sql: "{SKUS}"}});
const gaps = await Promise.all(rows.map(async ([sku]) => {{
  const [i, d] = await Promise.all([tools.get_inventory({{sku}}), tools.get_demand({{sku}})]);
  return [sku, d.requested_units - i.available_units];
}}));
const short = gaps.filter(([, gap]) => gap > 0);
text(JSON.stringify({{count: short.length, total: short.reduce((sum, [, gap]) => sum + gap, 0), short}}));
"""


def for_the_model(request):
    """A hosted program's own calls travel, but do not enter the model's context."""
    items = [item for item in request["input"] if "caller" not in item]
    return len(json.dumps(request | {"input": items}, ensure_ascii=False, separators=(",", ":")))


def main():
    with tempfile.TemporaryDirectory() as home:
        with Analyst(today="2027-01-02", home=home, model="none") as analyst:
            facts = {sku: (stock, demand) for sku, stock, demand in analyst.sql(FACTS).rows}

        def get_inventory(sku: str) -> dict:
            """Units on hand, as available_units."""
            return {"sku": sku, "available_units": facts[sku][0]}

        def get_demand(sku: str) -> dict:
            """Units wanted, as requested_units."""
            return {"sku": sku, "requested_units": facts[sku][1]}

        short = {sku: demand - stock for sku, (stock, demand) in facts.items() if demand > stock}
        output = json.dumps({"count": len(short), "total": sum(short.values()), "short": short})
        worst = max(short, key=short.get)
        text = f"{worst} is furthest short, by {short[worst]} units."
        pairs = [[call("get_inventory", sku=sku), call("get_demand", sku=sku)] for sku in facts]
        calls = [made for pair in pairs for made in pair]
        *pauses, ending = hosted_program(JAVASCRIPT, [sql(SKUS)], calls, result=output)
        ways = {
            "direct, a product a turn": [sql(SKUS), *pairs, text],
            "direct, 10 calls a turn": [sql(SKUS), *(calls[n : n + 10] for n in range(0, len(calls), 10)), text],
            "direct, all in one turn": [sql(SKUS), calls, text],
            "hosted program": [*pauses, [*ending, {"type": "message", "role": "assistant", "content": text}]],
            "local program": [python(PYTHON), text],
        }
        measured = {}
        for name, replies in ways.items():
            model = ScriptedModel()
            model.script(*replies)
            service = model.azure if name == "hosted program" else model.settings
            tools = [get_inventory, get_demand]
            with Analyst(today="2027-01-02", home=home, tools=tools, max_requests=60, **service) as analyst:
                answer = analyst.ask(QUESTION)
            model.close()
            assert answer.text == text, name
            measured[name] = answer.usage, for_the_model(model.requests[-1])
    print(f"{'':26}{'requests':>9}{'characters':>12}{'x local':>9}{'x hosted':>9}{'last context':>14}")
    for name, (usage, context) in measured.items():
        local, hosted = (usage.characters / measured[f"{way} program"][0].characters for way in ("local", "hosted"))
        print(f"{name:26}{usage.requests:9}{usage.characters:12,}{local:9.1f}{hosted:9.1f}{context:14,}")


if __name__ == "__main__":
    main()
