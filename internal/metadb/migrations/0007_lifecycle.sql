ALTER TABLE tables ADD COLUMN dropped_at DATETIME;
ALTER TABLE tables ADD COLUMN dropped_by TEXT NOT NULL DEFAULT '';
ALTER TABLE tables ADD COLUMN erasures INTEGER NOT NULL DEFAULT 0;

-- An erasure's query is the secret, so it is stored nowhere. The ids of its lines are, until those are gone.
CREATE TABLE erasures (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id     INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    requested_by TEXT NOT NULL,
    reason       TEXT NOT NULL,
    lines        INTEGER NOT NULL,
    state        TEXT NOT NULL,
    problem      TEXT NOT NULL,
    rewritten_at INTEGER NOT NULL,
    created_at   DATETIME NOT NULL,
    finished_at  DATETIME
);
CREATE INDEX erasures_by_table ON erasures (table_id);
CREATE INDEX unfinished_erasures ON erasures (id) WHERE finished_at IS NULL;

CREATE TABLE erasure_chunks (
    id         INTEGER PRIMARY KEY,
    erasure_id INTEGER NOT NULL REFERENCES erasures ON DELETE CASCADE,
    line_ids   BLOB NOT NULL
);
CREATE INDEX erasure_chunks_by_erasure ON erasure_chunks (erasure_id);
