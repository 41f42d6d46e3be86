-- What the migrations lead to. A new file is made from this, since loading Alembic would double a first answer's time.
CREATE TABLE alembic_version (
    version_num VARCHAR(32) NOT NULL, CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
CREATE TABLE threads (
    id TEXT NOT NULL, "database" TEXT NOT NULL, title TEXT NOT NULL, updated TEXT NOT NULL, PRIMARY KEY (id)
);
CREATE INDEX ix_threads_updated ON threads (updated);
CREATE TABLE turns (
    id INTEGER NOT NULL, thread TEXT NOT NULL, time TEXT NOT NULL, turn TEXT NOT NULL, PRIMARY KEY (id),
    FOREIGN KEY(thread) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE INDEX ix_turns_thread ON turns (thread);
CREATE TABLE calls (
    id INTEGER NOT NULL, time TEXT NOT NULL, "database" TEXT NOT NULL, thread TEXT, interface TEXT NOT NULL,
    caller TEXT NOT NULL, tool TEXT NOT NULL, sql TEXT, outcome TEXT NOT NULL, rows INTEGER, seconds FLOAT NOT NULL,
    input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, PRIMARY KEY (id)
);
CREATE INDEX ix_calls_time ON calls (time);
CREATE INDEX ix_calls_thread ON calls (thread);
