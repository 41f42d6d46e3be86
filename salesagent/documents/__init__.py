"""Search in a folder of PDF, Markdown and text files."""

from salesagent.documents.library import Library

__all__ = ["Library"]
