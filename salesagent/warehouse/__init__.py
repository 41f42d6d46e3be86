"""The only code that writes to a database. A person's command or the demo's first use calls it."""
