CREATE TABLE syslog_listeners (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id    INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    protocol    TEXT NOT NULL,
    address     TEXT NOT NULL,
    zone        TEXT NOT NULL,
    domain      TEXT NOT NULL,
    allow       TEXT NOT NULL,
    certificate TEXT NOT NULL,
    sealed_key  BLOB,
    client_ca   TEXT NOT NULL,
    created_at  DATETIME NOT NULL
);
CREATE INDEX syslog_listeners_by_table ON syslog_listeners (table_id);
