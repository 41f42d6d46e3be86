"""DuckDB: its SQL, its catalog and a connection that reaches nothing but one file's tables."""
