"""Serves the calls of programs, hosted or local. A program is untrusted: it gets no more than the model would."""

from functools import partial
from itertools import count
from typing import Any

from salesagent import strict_json
from salesagent.agent.gathered import Gathered
from salesagent.agent.mistakes import Mistake, attempt
from salesagent.agent.programs.outputs import as_data, fitted, parameter_names, results_in
from salesagent.agent.replies import Call
from salesagent.formatting import shorten
from salesagent.tools.toolbox import Toolbox

# For all programs of a question together.
MOST_CALLS = 500
MOST_ROWS = 200_000

_HOSTED_CHARACTERS = 1_000_000  # of one output, which every later request repeats


class Programs:
    """Those of one question."""

    def __init__(self, toolbox: Toolbox, gathered: Gathered, characters: int) -> None:
        self._toolbox, self._gathered, self._characters = toolbox, gathered, characters
        self._calls = count(1)
        self._rows = 0
        self.is_spent = False

    def run_python(self, code: str) -> str:
        """Run Python that calls the tools as functions, to loop over many calls. You get only what it prints
        and its last expression. No pandas.
        """
        from salesagent.agent.programs.sandbox import Sandbox

        tools = self._toolbox.tools
        functions = {name: partial(self._call_from_python, name) for name in tools}
        untimed = {name for name, tool in tools.items() if tool.approval == "always"}
        output = Sandbox(functions, untimed, self._toolbox.cancel).run(code, self._toolbox.layer.calendar.today)
        self._gathered.add_output(output := shorten(output, self._characters))
        return output or "The program gave no output."

    def call(self, name: str, arguments: str) -> object:
        if next(self._calls) > MOST_CALLS:
            self.is_spent = True
            raise Mistake(f"Programs may make {MOST_CALLS} calls for one question.", "Get it all from one query.")
        try:
            return attempt(self._toolbox, name, arguments, "program")
        except Mistake:
            self._gathered.failures[name] += 1
            raise

    def hosted_output(self, call: Call, value: object) -> str:
        data = fitted(self._toolbox.tools[call.name], self._keep(call.name, call.arguments, value))
        if len(text := data if isinstance(data, str) else strict_json.dumps(data)) > _HOSTED_CHARACTERS:
            raise Mistake("The result is too large for a program.", "Select less, or aggregate in SQL.")
        return text

    def _call_from_python(self, name: str, positional: list[Any], named: dict[str, Any]) -> object:
        names = parameter_names(self._toolbox.tools[name])
        if len(positional) == 1 and isinstance(positional[0], dict) and positional[0].keys() & set(names[:1]):
            positional, named = [], positional[0] | named  # as a hosted program would write it
        if len(positional) > len(names):
            raise Mistake(f"{name} takes only: {', '.join(names) or 'nothing'}.", "Name the arguments.")
        arguments = strict_json.dumps(dict(zip(names, positional, strict=False)) | named)
        return self._keep(name, arguments, self.call(name, arguments))

    def _keep(self, name: str, arguments: str, value: object) -> object:
        tool = self._toolbox.tools[name]
        self._rows += sum(len(result.rows) for result in results_in(value))
        if self._rows > MOST_ROWS:
            raise Mistake(f"Programs may read {MOST_ROWS:,} rows for one question.", "Aggregate in SQL.")
        self._gathered.add(tool, arguments, value, by_program=True)
        if findings := [finding for result in results_in(value) for finding in result.standing_findings]:
            self._gathered.failures[name] += 1
            causes = " ".join(f"{finding.code}: {finding.message}" for finding in findings)
            raise Mistake(f"The query failed a check, so its rows are withheld. {causes}", "Fix the query, or decline.")
        return as_data(tool, value)
