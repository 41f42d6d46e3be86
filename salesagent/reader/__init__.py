"""From a question to a metric query, with no model. It answers only when it has placed every word."""

from salesagent.reader.calling import AnalysisCall
from salesagent.reader.items import NotUnderstood
from salesagent.reader.names import WhichName
from salesagent.reader.reading import Reader, Understanding

__all__ = ["AnalysisCall", "NotUnderstood", "Reader", "Understanding", "WhichName"]
