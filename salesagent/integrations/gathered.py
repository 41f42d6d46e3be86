"""What our tools gave another host's agent, against which that agent's words are checked."""

from dataclasses import replace

from salesagent.agent.gathered import Gathered
from salesagent.agent.prose import ProseCheck
from salesagent.agent.replies import Call
from salesagent.integrations.outputs import Output
from salesagent.results import Answer
from salesagent.tools.toolbox import Toolbox

_UNCHECKED = "Not every figure traces to a query or a document. Some may come from a hosted tool, and are unchecked."


class GatheredForHost(Gathered):
    """For one question."""

    def __init__(self, toolbox: Toolbox, prose: ProseCheck) -> None:
        super().__init__(toolbox)
        self.prose = prose
        self._notices: dict[str, None] = {}

    def add_call(self, call: Call, output: Output) -> None:
        if isinstance(answer := output.value, Answer):  # its words have been checked
            for result in answer.results:
                self.bring_back(result)
            self._texts.append(answer.text)
            self.citations += answer.citations
        elif not output.is_error:
            self.add(self._toolbox.tools[call.name], call.arguments, output.value)
        self._notices |= dict.fromkeys(output.data.get("notices", []))

    def answer(self, text: str, is_backed: bool, used_hosted_tools: bool) -> Answer:
        """What a hosted tool returned is out of our sight, so after one, a figure that does not trace may be true."""
        answer = Answer("answered", text, self.results_to_show, notices=list(self._notices))
        if refusal := self.failed_check():
            return replace(answer, status="declined", text=refusal)
        if is_backed:
            return replace(answer, figures=self.prose.figures, citations=self.prose.citations)
        if used_hosted_tools:
            return replace(answer, notices=[*self._notices, _UNCHECKED])
        status, text, figures = self.in_place_of_unbacked_words()
        return replace(answer, status=status, text=text, figures=figures)
