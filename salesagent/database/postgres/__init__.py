"""PostgreSQL: its SQL, its catalog, its roles and a connection that cannot write."""
