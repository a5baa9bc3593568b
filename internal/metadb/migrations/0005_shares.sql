CREATE TABLE shares (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id      INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    team_id       INTEGER REFERENCES teams ON DELETE CASCADE,
    user_id       INTEGER REFERENCES users ON DELETE CASCADE,
    domains       TEXT,
    filter        TEXT NOT NULL,
    hidden_fields TEXT,
    expires_at    DATETIME,
    created_at    DATETIME NOT NULL,
    CHECK ((team_id IS NULL) <> (user_id IS NULL)),
    UNIQUE (table_id, team_id),
    UNIQUE (table_id, user_id)
);
CREATE INDEX shares_by_team ON shares (team_id);
CREATE INDEX shares_by_user ON shares (user_id);

ALTER TABLE tables ADD COLUMN past_core_keys TEXT;

CREATE TABLE handovers (
    table_id    INTEGER PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
    team_id     INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    offered_by  INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    keep_access BOOLEAN NOT NULL,
    expires_at  DATETIME NOT NULL
);
CREATE INDEX handovers_by_team ON handovers (team_id);
