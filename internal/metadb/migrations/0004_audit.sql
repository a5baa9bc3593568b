-- Entries outlive what they are about, so they hold names and no foreign keys.
CREATE TABLE audit_entries (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at DATETIME NOT NULL,
    actor      TEXT NOT NULL,
    address    TEXT NOT NULL,
    team_id    INTEGER NOT NULL,
    action     TEXT NOT NULL,
    target     TEXT NOT NULL,
    detail     TEXT NOT NULL
);
CREATE INDEX audit_entries_by_team ON audit_entries (team_id, id);
