"""What is kept between runs, in one SQLite file: conversations, and a log of every tool call."""
