CREATE TABLE lookups (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    team_id        INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    name           TEXT NOT NULL UNIQUE,
    key_column     TEXT NOT NULL,
    version_column TEXT NOT NULL,
    field          TEXT NOT NULL,
    columns        TEXT NOT NULL,
    revision       INTEGER NOT NULL,
    live_rows      INTEGER NOT NULL,
    deleted_rows   INTEGER NOT NULL,
    bytes          INTEGER NOT NULL,
    changed_at     DATETIME NOT NULL,
    broker         TEXT NOT NULL,
    topic          TEXT NOT NULL,
    progress       TEXT NOT NULL
);

CREATE INDEX lookups_of_team ON lookups (team_id);

CREATE TABLE lookup_rows (
    lookup_id INTEGER NOT NULL REFERENCES lookups ON DELETE CASCADE,
    key       TEXT NOT NULL,
    version   INTEGER NOT NULL,
    deleted   BOOLEAN NOT NULL,
    cells     TEXT NOT NULL,
    revision  INTEGER NOT NULL,
    PRIMARY KEY (lookup_id, key)
) WITHOUT ROWID;

CREATE INDEX lookup_rows_by_revision ON lookup_rows (lookup_id, revision);
