"""SQLite: its SQL, its catalog and a connection that cannot write."""
