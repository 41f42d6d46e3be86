from salesagent.agent.replay import portable
from tests.support.model import call, completion, hosted_program, says, sql

COUNT = "SELECT count(*) AS orders FROM orders"


def get_stock(sku: str) -> int:
    return 42


def test_a_thread_of_hosted_programs_resumes_anywhere(on_route, model):
    search = {
        "type": "tool_search_call",
        "id": "ts_1",
        "call_id": "s",
        "execution": "client",
        "arguments": {"query": "chart"},
    }
    program = hosted_program("loop()", [call("get_stock", sku=f"sku_{n}") for n in range(100)], result="all alike")
    model.script(search, *program, {**sql(COUNT), "namespace": "n"}, says("There are 7.", phase="final_answer"))
    on_route("hosted", tools=[get_stock]).ask("Which orders look unusual?")
    model.script("Still 7.", completion("Yes, 7."))
    assert on_route("local").thread("last").ask("Are you sure?").text == "Still 7."
    history = model.requests[-1]["input"][2:-1]
    assert [item["type"] for item in history] == [*["function_call", "function_call_output"] * 2, "message"]
    assert (history[0]["arguments"], history[1]["output"], history[-1]["phase"]) == (
        '{"code": "loop()"}',
        "all alike",
        "final_answer",
    )
    assert not any(key in item for item in history for key in ("id", "caller", "namespace"))
    assert on_route("local", api="chat").thread("last").ask("Really?").text == "Yes, 7."
    assert [message["role"] for message in model.requests[-1]["messages"]][2:6] == ["assistant", "tool"] * 2


def test_calls_stay_paired_where_an_id_is_used_again_or_an_output_is_missing():
    def called(call_id):
        return {"type": "function_call", "call_id": call_id, "name": "f", "arguments": "{}"}

    def output(call_id, text):
        return {"type": "function_call_output", "call_id": call_id, "output": text}

    items = portable([called("a"), called("b"), output("a", "1"), output("c", "lost"), called("a"), output("a", "2")])
    ids = [item["call_id"] for item in items]
    assert [item.get("output") for item in items] == [None, "1", None, "2"]
    assert ids[0] == ids[1] != ids[2] == ids[3]
    assert portable(items) == items
