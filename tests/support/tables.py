"""Small tables, as SQL that every engine takes."""


def table(name, columns, *rows):
    return f"CREATE TABLE {name} ({columns}); INSERT INTO {name} VALUES {', '.join(f'({row})' for row in rows)};"
