"""The tool that searches the user's documents. Its docstring is what the model reads."""

from dataclasses import dataclass

from salesagent.cancel import CancelToken
from salesagent.documents import Library
from salesagent.results import Citation
from salesagent.settings import Settings
from salesagent.tools.citations import Passages, fitting

_MOST_PASSAGES = 6
_MOST_UNJUDGED = 3


@dataclass(frozen=True)
class DocumentTools:
    library: Library
    settings: Settings
    cancel: CancelToken

    def search_documents(self, query: str) -> list[Citation]:
        """Search the company's product sheets, price lists and policies for what the database lacks, such as brands.
        query: a few keywords in the documents' language. Name the file and page of what you use.
        """
        found, notices = self.library.search(self._bounded(query), _MOST_PASSAGES, self.cancel)
        return Passages(fitting(found, self.settings.model_characters), notices)

    def best_passages(self, question: str) -> tuple[list[Citation], list[str]]:
        return self.library.good_matches(self._bounded(question), _MOST_UNJUDGED, self.cancel)

    def _bounded(self, text: str) -> str:
        return text[: self.settings.max_question_characters]
