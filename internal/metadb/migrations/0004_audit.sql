-- Entries outlive what they are about, so they hold names and no foreign keys.
CREATE TABLE audit_entries (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at INTEGER NOT NULL, -- Unix milliseconds
    actor      TEXT NOT NULL,
    address    TEXT NOT NULL,
    team_id    INTEGER NOT NULL,
    action     TEXT NOT NULL,
    target     TEXT NOT NULL,
    detail     TEXT NOT NULL
);
CREATE INDEX audit_entries_by_time ON audit_entries (created_at);
CREATE INDEX audit_entries_by_action ON audit_entries (action, team_id);

-- One index of words serves every filter, the team too, so that any mix of them is an intersection and never a scan.
CREATE VIRTUAL TABLE audit_words USING fts5 (team, actor, address, action, target, detail, content = '', contentless_delete = 1);

CREATE TRIGGER audit_entry_added AFTER INSERT ON audit_entries BEGIN
    INSERT INTO audit_words (rowid, team, actor, address, action, target, detail)
    VALUES (new.id, '0team' || new.team_id, new.actor, new.address, new.action, new.target, new.detail);
END;

CREATE TRIGGER audit_entry_removed AFTER DELETE ON audit_entries BEGIN
    DELETE FROM audit_words WHERE rowid = old.id;
END;
