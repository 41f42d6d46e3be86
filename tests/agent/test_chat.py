import json

import pytest

from salesagent import ModelError
from tests.support.model import Http, call, completion, error, sql

QUESTION = "Which orders look unusual?"
COUNT = "SELECT count(*) AS orders FROM orders"


def test_a_server_without_the_responses_api_is_found_out_once(on_route, model):
    calls = [sql(COUNT), call("describe_schema")]
    first = completion("Let me look.", *calls, reasoning_content="Hm.")
    first.body["choices"][0]["message"]["tool_calls"][0]["extra_content"] = {"signature": "s"}
    model.script(Http(404, "Not found"), first, completion("There are 7."), completion("Hello."))
    answer = on_route("local").ask(QUESTION)
    assert (answer.text, answer.results[0].rows) == ("There are 7.", [(7,)])
    assert (answer.usage.requests, answer.usage.input_tokens, answer.usage.characters) == (2, 200, sum(model.sizes[1:]))
    system, user, said, *outputs = model.requests[2]["messages"]
    assert (system["role"], user["content"].endswith(QUESTION)) == ("system", True)
    assert said == first.body["choices"][0]["message"]
    assert [output["tool_call_id"] for output in outputs] == [made["call_id"] for made in calls]
    assert set(model.requests[2]) == {"model", "messages", "tools", "max_tokens"}
    assert "run_python" in [tool["function"]["name"] for tool in model.requests[2]["tools"]]
    on_route("local").ask(QUESTION)
    assert model.paths == ["/v1/responses", *["/v1/chat/completions"] * 3]


@pytest.mark.parametrize("errors", [[error(404, "No such model")], [Http(404, "Not found")] * 2])
def test_a_wrong_name_or_address_is_not_taken_for_a_missing_api(on_route, model, errors):
    model.script(*errors, "Hello.")
    analyst = on_route("local")
    with pytest.raises(ModelError, match="was not found"):
        analyst.ask(QUESTION)
    assert analyst.ask(QUESTION).text == "Hello."


def test_an_azure_model_that_has_only_chat_gets_the_local_tools(on_route, model):
    model.script(error(400, "Model not supported with Responses API."), completion("Hello."), completion("Hello."))
    assert on_route("hosted").ask(QUESTION).text == "Hello."
    assert {"run_python", "search_tools"} <= {tool["function"]["name"] for tool in model.requests[-1]["tools"]}


def test_an_address_of_chat_completions_needs_no_trial_and_an_everyday_question_stays_small(analyst_on, model):
    model.script(completion("See the table."))
    answer = analyst_on(model="m", base_url=f"{model.address}/v1/chat/completions").ask("revenue by customer and month")
    assert (answer.text, model.paths) == ("See the table.", ["/v1/chat/completions"])
    assert len(json.dumps(model.requests[0])) <= 2_500


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (completion("Rev", finish="length"), "cut off"),
        (Http(200, {"error": {"message": "Fell over"}}), "failed: Fell over"),
        (Http(200, "<html>"), "did not answer as a Chat Completions API"),
    ],
)
def test_a_failure_has_a_clear_message(on_route, model, reply, message):
    model.script(reply)
    with pytest.raises(ModelError, match=message):
        on_route("local", api="chat").ask(QUESTION)


@pytest.mark.parametrize("reply", [completion(refusal="No."), completion("Part", finish="content_filter")])
def test_a_refusal_is_declined(on_route, model, reply):
    model.script(reply)
    assert on_route("local", api="chat").ask(QUESTION).status == "declined"
