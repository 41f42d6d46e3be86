"""Programs that call tools: the sandbox, and how their calls become tables that can back figures."""
