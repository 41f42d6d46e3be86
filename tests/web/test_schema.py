"""schemathesis makes requests from /openapi.json, well formed or not."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.web.serving import rows

EXAMPLES = 6


def test_no_request_makes_the_server_fail(web):
    answer = web.ask("Revenue by region")
    schema = schemathesis.openapi.from_dict(web.json("GET", "/openapi.json"))
    statuses = set()

    def attempt(case):
        # A random id would end nearly every request at its first check.
        if case.meta.generation.mode == GenerationMode.POSITIVE and case.method != "DELETE":
            known = {"source": "main", "thread": answer["thread"], "turn": 0, "report": "review"}
            for part in (case.path_parameters, case.query, case.body):
                if isinstance(part, dict):
                    part.update({name: known[name] for name in known.keys() & part.keys()})
        response = case.call(base_url=web.address, headers={"Authorization": web.headers["Authorization"]})
        statuses.add(response.status_code)
        case.validate_response(
            response, checks=[not_a_server_error, status_code_conformance, response_schema_conformance]
        )

    quickly = settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    for operation in schema.get_all_operations():
        for mode in GenerationMode:
            quickly(given(operation.ok().as_strategy(generation_mode=mode))(attempt))()
    assert statuses >= {200, 204, 404, 422}


def test_the_description_is_enough_to_ask(web):
    described = web.json("GET", "/openapi.json")
    example = described["components"]["schemas"]["Question"]["properties"]["question"]["examples"][0]
    assert set(described["paths"]["/api/ask"]["post"]["responses"]["200"]["content"]) == {
        "application/json",
        "text/event-stream",
    }
    answer = web.json("POST", "/api/ask", {"question": example})
    assert (rows(answer), set(answer)) == (
        [["Europe", 200]],
        set(described["components"]["schemas"]["Reply"]["properties"]),
    )
