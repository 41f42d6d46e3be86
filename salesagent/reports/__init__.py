"""From a report file, or none, to a document."""
