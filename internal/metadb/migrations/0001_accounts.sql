CREATE TABLE installation (revision INTEGER NOT NULL);
INSERT INTO installation VALUES (1);

CREATE TABLE users (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    email         TEXT NOT NULL UNIQUE,
    name          TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    admin         BOOLEAN NOT NULL,
    created_at    DATETIME NOT NULL
);

CREATE TABLE teams (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
CREATE UNIQUE INDEX teams_by_name ON teams (lower(name));

CREATE TABLE memberships (
    team_id INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    role    TEXT NOT NULL,
    PRIMARY KEY (team_id, user_id)
);
CREATE INDEX memberships_by_user ON memberships (user_id);

CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at DATETIME NOT NULL
);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

-- AUTOINCREMENT, so that a new table never inherits the id of a dropped one.
CREATE TABLE tables (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    name         TEXT NOT NULL UNIQUE,
    team_id      INTEGER NOT NULL REFERENCES teams,
    settings     TEXT NOT NULL,
    last_line_id INTEGER NOT NULL,
    created_at   DATETIME NOT NULL
);
CREATE INDEX tables_by_team ON tables (team_id);

CREATE TABLE ingest_tokens (
    id          TEXT PRIMARY KEY,
    table_id    INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    name        TEXT NOT NULL,
    domain      TEXT NOT NULL,
    secret_hash TEXT NOT NULL,
    created_by  INTEGER NOT NULL REFERENCES users,
    created_at  DATETIME NOT NULL
);
CREATE INDEX ingest_tokens_by_table ON ingest_tokens (table_id);
