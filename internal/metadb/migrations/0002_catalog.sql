CREATE TABLE generations (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id   INTEGER REFERENCES tables ON DELETE SET NULL,
    number     INTEGER NOT NULL,
    name       TEXT NOT NULL UNIQUE,
    schema     TEXT NOT NULL,
    promoted   TEXT,
    created_at DATETIME NOT NULL
);
CREATE INDEX generations_by_table ON generations (table_id);

CREATE TABLE generation_days (
    generation_id INTEGER NOT NULL REFERENCES generations ON DELETE CASCADE,
    day           INTEGER NOT NULL,
    oldest        INTEGER NOT NULL,
    newest        INTEGER NOT NULL,
    lines         INTEGER NOT NULL,
    PRIMARY KEY (generation_id, day)
) WITHOUT ROWID;

CREATE TABLE fields (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    name     TEXT NOT NULL,
    kind     INTEGER NOT NULL,
    PRIMARY KEY (table_id, name, kind)
) WITHOUT ROWID;

CREATE TABLE batches (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    generation_id INTEGER NOT NULL REFERENCES generations ON DELETE CASCADE,
    first_line_id INTEGER NOT NULL,
    lines         INTEGER NOT NULL,
    oldest        INTEGER NOT NULL,
    newest        INTEGER NOT NULL,
    open          BOOLEAN NOT NULL
);
CREATE INDEX open_batches ON batches (id) WHERE open;
CREATE INDEX batches_by_end ON batches (generation_id, first_line_id + lines);

CREATE TABLE claims (
    id       INTEGER PRIMARY KEY,
    batch_id INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    table_id INTEGER NOT NULL,
    key      TEXT NOT NULL,
    runs     TEXT NOT NULL,
    through  INTEGER NOT NULL,
    digest   INTEGER NOT NULL,
    arrival  INTEGER NOT NULL
);
CREATE INDEX claims_by_key ON claims (table_id, key);
CREATE INDEX claims_by_batch ON claims (batch_id);

CREATE TABLE leases (
    job        TEXT PRIMARY KEY,
    holder     TEXT NOT NULL,
    expires_at INTEGER NOT NULL -- Unix seconds
);
