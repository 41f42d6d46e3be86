"""The third read-only layer: finding out whether a login could change the data."""

from sqlalchemy import Connection

from salesagent.database.postgres.catalog import USER_SCHEMA

# MEMBER covers roles that are inherited and roles that SET ROLE could reach.
# The right to create temporary or new tables changes no existing data, and does not count.
_WAYS_TO_WRITE = f"""
WITH roles AS (
    SELECT * FROM pg_roles WHERE pg_has_role(%(login)s, oid, 'MEMBER')
      AND (rolname = %(login)s OR NOT (SELECT rolsuper FROM pg_roles WHERE rolname = %(login)s))
), relations AS (
    SELECT c.oid, c.relowner, n.nspname, n.nspowner, n.nspname || '.' || c.relname AS name
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND {USER_SCHEMA}
), ways (rank, role, way) AS (
    SELECT 1, rolname, 'is a superuser' FROM roles WHERE rolsuper
    UNION ALL
    SELECT 2, rolname, 'owns ' || name FROM roles r JOIN relations ON relowner = r.oid
    UNION ALL
    SELECT 3, rolname, 'owns the database' FROM roles r JOIN pg_database ON datdba = r.oid
    WHERE datname = current_database()
    UNION ALL
    SELECT 4, rolname, 'owns the schema ' || nspname FROM roles r JOIN relations ON nspowner = r.oid
    UNION ALL
    SELECT 5, rolname, 'has ' || privilege || ' on ' || name
    FROM roles r, relations t, unnest(ARRAY['INSERT', 'UPDATE', 'DELETE', 'TRUNCATE', 'TRIGGER']) AS privilege
    WHERE CASE WHEN privilege IN ('INSERT', 'UPDATE') THEN has_any_column_privilege(r.oid, t.oid, privilege)
               ELSE has_table_privilege(r.oid, t.oid, privilege) END
    UNION ALL
    SELECT 6, rolname, 'can write files or run programs on the server' FROM roles
    WHERE rolname IN ('pg_write_server_files', 'pg_execute_server_program')
    UNION ALL
    SELECT 7, rolname, 'has CREATEROLE, and can grant itself other roles' FROM roles
    WHERE rolcreaterole AND current_setting('server_version_num')::int < 160000
)
SELECT way || CASE WHEN role = %(login)s THEN '' ELSE ' through the role ' || role END
FROM ways ORDER BY rank, role <> %(login)s, way LIMIT 5
"""


def ways_to_write(connection: Connection, login: str) -> list[str]:
    """The first few, each a phrase such as "has INSERT on public.orders"."""
    return list(connection.exec_driver_sql(_WAYS_TO_WRITE, {"login": login}).scalars())
