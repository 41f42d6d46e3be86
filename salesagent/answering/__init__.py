"""The way of a question: through the reader if it understands all of it, and otherwise through the agent."""

from salesagent.answering.conversation import Conversation
from salesagent.answering.route import Answering

__all__ = ["Answering", "Conversation"]
