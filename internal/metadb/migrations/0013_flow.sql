CREATE TABLE flow_sources (
    table_id   INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    via        TEXT NOT NULL,
    kind       TEXT NOT NULL,
    sender     TEXT NOT NULL,
    first_seen INTEGER NOT NULL, -- Unix nanoseconds, as are the next two
    last_seen  INTEGER NOT NULL,
    refused_at INTEGER NOT NULL,
    refusal    TEXT NOT NULL,
    domains    TEXT NOT NULL,
    hosts      TEXT NOT NULL,
    PRIMARY KEY (table_id, via, kind, sender)
);

CREATE TABLE flow_minutes (
    table_id        INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    minute          INTEGER NOT NULL,
    via             TEXT NOT NULL,
    kind            TEXT NOT NULL,
    sender          TEXT NOT NULL,
    lines           INTEGER NOT NULL,
    bytes           INTEGER NOT NULL,
    dropped         INTEGER NOT NULL,
    timed           INTEGER NOT NULL,
    delay_total     REAL NOT NULL,
    delay_max       REAL NOT NULL,
    unreadable      INTEGER NOT NULL,
    too_large       INTEGER NOT NULL,
    expired         INTEGER NOT NULL,
    over_quota      INTEGER NOT NULL,
    refused_invalid INTEGER NOT NULL,
    refused_quota   INTEGER NOT NULL,
    refused_busy    INTEGER NOT NULL,
    PRIMARY KEY (table_id, minute, via, kind, sender)
) WITHOUT ROWID;

CREATE TABLE rejected_lines (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    via      TEXT NOT NULL,
    kind     TEXT NOT NULL,
    sender   TEXT NOT NULL,
    at       INTEGER NOT NULL,
    cause    TEXT NOT NULL,
    state    TEXT NOT NULL,
    origin   INTEGER,
    size     INTEGER NOT NULL,
    reason   TEXT NOT NULL,
    reading  TEXT NOT NULL,
    text     BLOB,
    UNIQUE (table_id, origin)
);
CREATE INDEX rejected_lines_by_table ON rejected_lines (table_id, id, size);
