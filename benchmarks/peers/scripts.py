"""The shortest path through each product that obeys its prompt and uses only what it has shown the model.

The model is as lucky as one can be: it picks the right tables, and writes the right SQL at the first try.
"""

from benchmarks.peers.model import Call, Model, Replies

# Vanna shows no schema and cuts a result at 1,000 characters. So this is compact, and puts likely names first.
_CATALOG = (
    "SELECT m.name, group_concat(c.name, ' ') AS columns FROM sqlite_master m, pragma_table_info(m.name) c "
    "GROUP BY 1 ORDER BY m.name LIKE 'order%' OR m.name LIKE 'product%' OR m.name LIKE 'categor%' "
    "OR m.name LIKE 'customer%' OR m.name LIKE 'region%' DESC, length(m.name)"
)


def salesagent(model: Model) -> Replies:
    if "run_sql" in model.tools:  # otherwise code has run the query, and asks only for the words
        if model.known_tables() != list(model.columns):
            yield Call("describe_schema", {"tables": None, "search": model.task.question})
        if model.unseen():
            yield Call("describe_schema", {"tables": model.known_tables(), "search": None})
        yield Call("run_sql", {"sql": model.sql()})
    yield from model.answers()


def langchain(model: Model) -> Replies:
    yield Call("sql_db_list_tables", {"tool_input": ""})
    yield Call("sql_db_schema", {"table_names": ", ".join(model.known_tables())})
    sql = model.sql()
    yield Call("sql_db_query_checker", {"query": sql})  # its prompt and its tool both demand this
    yield sql  # the checker is a request of its own
    yield Call("sql_db_query", {"query": sql})
    yield from model.answers()


def vanna(model: Model) -> Replies:
    yield Call("run_sql", {"sql": _CATALOG})
    yield Call("run_sql", {"sql": model.sql()})
    yield from model.answers()


def pandasai(model: Model) -> Replies:
    """The model writes a program and never sees the rows. If that fails, it is asked for another."""
    invention = model.task.invention
    result = f"{{'type': 'string', 'value': {invention!r}}}" if invention else "{'type': 'dataframe', 'value': rows}"
    program = f"```python\nrows = execute_sql_query({model.sql()!r})\nresult = {result}\n```"
    while True:
        yield program
