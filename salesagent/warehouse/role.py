"""The SQL for a PostgreSQL role that can read everything and change nothing."""

from sqlalchemy import URL, Connection

from salesagent.database.postgres.catalog import USER_SCHEMA
from salesagent.database.postgres.dialect import POSTGRES
from salesagent.database.postgres.privileges import ways_to_write
from salesagent.errors import Refused
from salesagent.warehouse.targets.postgres import administering

_SCHEMAS = f"SELECT nspname FROM pg_namespace n WHERE {USER_SCHEMA} ORDER BY 1"
# Default privileges hang on whoever creates a table, so each likely creator needs its own.
_CREATORS = f"""
SELECT rolname FROM pg_roles WHERE rolname !~ '^pg_' AND (rolname = current_user OR oid IN (
    SELECT relowner FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE {USER_SCHEMA}
    UNION SELECT nspowner FROM pg_namespace n WHERE {USER_SCHEMA}
    UNION SELECT datdba FROM pg_database WHERE datname = current_database()
)) ORDER BY 1
"""


def role_sql(url: URL, name: str) -> list[str]:
    with administering(url) as connection:
        return _statements(connection, name)


def create_role(url: URL, name: str, password: str | None) -> list[str]:
    """Run the statements and return them. Nothing is kept unless the role then cannot write."""
    with administering(url) as connection:
        statements = _statements(connection, name)
        for statement in statements:
            connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
        if ways := ways_to_write(connection, name):
            raise Refused(
                f"Nothing was changed: {name} could still change the data, because it {ways[0]}. "
                "Revoke that, also from PUBLIC, or choose another --name."
            )
        if password:
            driver = connection.connection.driver_connection
            assert driver
            # Hashed here, so that the password reaches no server log.
            hashed = driver.pgconn.encrypt_password(password.encode(), name.encode(), b"scram-sha-256").decode()
            statement = f"ALTER ROLE {POSTGRES.quote(name)} PASSWORD {POSTGRES.literal(hashed)}"
            connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
        return statements


def _statements(connection: Connection, name: str) -> list[str]:
    quote, role = POSTGRES.quote, POSTGRES.quote(name)
    database = quote(connection.exec_driver_sql("SELECT current_database()").scalar_one())
    exists = connection.exec_driver_sql("SELECT 1 FROM pg_roles WHERE rolname = %s", (name,)).first()
    statements = [] if exists else [f"CREATE ROLE {role} LOGIN"]
    statements += [
        f"ALTER ROLE {role} IN DATABASE {database} SET default_transaction_read_only = on",
        f"GRANT CONNECT ON DATABASE {database} TO {role}",
    ]
    for schema in map(quote, connection.exec_driver_sql(_SCHEMAS).scalars()):
        statements.append(f"GRANT USAGE ON SCHEMA {schema} TO {role}")
        statements.append(f"GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO {role}")
    for creator in map(quote, connection.exec_driver_sql(_CREATORS).scalars()):
        statements.append(f"ALTER DEFAULT PRIVILEGES FOR ROLE {creator} GRANT USAGE ON SCHEMAS TO {role}")
        statements.append(f"ALTER DEFAULT PRIVILEGES FOR ROLE {creator} GRANT SELECT ON TABLES TO {role}")
    return statements
