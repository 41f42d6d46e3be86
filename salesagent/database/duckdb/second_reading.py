"""DuckDB's own parser must find in a query just what the guard has checked.

DuckDB's grammar is large and grows quickly, so sqlglot may read a corner of it otherwise.
"""

import json
import re
from collections import Counter
from contextlib import closing
from functools import cache

import duckdb
from sqlglot import exp

from salesagent.database.dialect import Dialect, ascii_lower
from salesagent.errors import Refused

_TEXT = r'("(?:[^"\\]|\\.)*")'
# Searched and not loaded, since a long chain of ORs is too deep for the JSON parser. Inside text, a quote is escaped.
_TABLE = re.compile(rf'"table_name":{_TEXT}')
_CALL = re.compile(rf'"function_name":{_TEXT}')
_TABLE_CALL = re.compile(rf'"function":\{{[^{{}}]*?"function_name":{_TEXT}')
_NO_PLAIN_READ = re.compile(r'"type":"(SHOW_REF|(?!(SELECT|SET_OPERATION|RECURSIVE_CTE|CTE)_NODE)\w+_NODE)"')


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(":memory:", config={"enable_external_access": "false", "threads": "1"})


def check_same_parse(text: str, tree: exp.Expr, dialect: Dialect) -> None:
    with closing(_parser().cursor()) as cursor:
        # Not as a parameter, for which the client would import pandas.
        parsed = cursor.execute(f"SELECT json_serialize_sql({dialect.literal(text)}, skip_empty := true)").fetchall()[
            0
        ][0]
    if parsed.startswith('{"error":true'):
        if tree.find(exp.Pivot) and "Only SELECT" in parsed:
            raise Refused("PIVOT must list its values, as in ON year IN (2024, 2025). Without them it creates a type.")
        raise Refused(f"The SQL is not a DuckDB SELECT that can be checked: {json.loads(parsed)['error_message']}")

    def found(pattern: re.Pattern[str]) -> list[str]:
        return [ascii_lower(json.loads(name)) for name in pattern.findall(parsed)]

    tables = [dialect.name(table.this) for table in tree.find_all(exp.Table) if isinstance(table.this, exp.Identifier)]
    # The guard lets `name(a, b)` pass unlisted where it is an alias.
    aliases = {ascii_lower(alias.name) for alias in tree.find_all(exp.TableAlias) if alias.columns}
    if (
        _NO_PLAIN_READ.search(parsed)
        or Counter(found(_TABLE)) - Counter(tables)
        or set(found(_TABLE_CALL)) - set(dialect.table_functions)
        or aliases.intersection(found(_CALL)).difference(dialect.functions, dialect.table_functions)
    ):
        raise Refused("The SQL is not a plain SELECT as DuckDB reads it. Write it with standard FROM and JOIN clauses.")
