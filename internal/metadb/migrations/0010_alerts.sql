CREATE TABLE alert_rules (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    team_id       INTEGER NOT NULL REFERENCES teams,
    name          TEXT NOT NULL,
    author_id     INTEGER NOT NULL REFERENCES users,
    definition    TEXT NOT NULL,
    paused        BOOLEAN NOT NULL,
    version       INTEGER NOT NULL,
    updated_at    DATETIME NOT NULL,
    watched_since INTEGER NOT NULL,
    evaluated_to  INTEGER NOT NULL,
    due_at        INTEGER NOT NULL,
    failure       TEXT NOT NULL,
    capped        BOOLEAN NOT NULL,
    held          BOOLEAN NOT NULL
);
CREATE UNIQUE INDEX alert_rules_by_name ON alert_rules (team_id, lower(name));
CREATE INDEX alert_rules_due ON alert_rules (due_at) WHERE NOT paused;

-- No cascade from channels: one that a rule uses cannot be deleted.
CREATE TABLE alert_rule_channels (
    rule_id    INTEGER NOT NULL REFERENCES alert_rules ON DELETE CASCADE,
    channel_id INTEGER NOT NULL REFERENCES channels,
    PRIMARY KEY (rule_id, channel_id)
) WITHOUT ROWID;
CREATE INDEX alert_rule_channels_by_channel ON alert_rule_channels (channel_id);

CREATE TABLE alert_groups (
    rule_id     INTEGER NOT NULL REFERENCES alert_rules ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    phase       TEXT NOT NULL,
    state       TEXT NOT NULL,
    PRIMARY KEY (rule_id, fingerprint)
) WITHOUT ROWID;
CREATE INDEX alert_groups_active ON alert_groups (rule_id, phase) WHERE phase <> 'ok';

CREATE TABLE alert_firings (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    rule_id         INTEGER NOT NULL REFERENCES alert_rules ON DELETE CASCADE,
    fingerprint     TEXT NOT NULL,
    group_name      TEXT NOT NULL,
    labels          TEXT NOT NULL,
    summary         TEXT NOT NULL,
    lines_path      TEXT NOT NULL,
    starts_at       INTEGER NOT NULL,
    ends_at         INTEGER NOT NULL,
    acknowledged_by TEXT NOT NULL,
    acknowledged_at INTEGER NOT NULL
);
CREATE INDEX alert_firings_by_rule ON alert_firings (rule_id, starts_at);
CREATE UNIQUE INDEX alert_firings_open ON alert_firings (rule_id, fingerprint) WHERE ends_at = 0;

CREATE TABLE silences (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    team_id   INTEGER NOT NULL REFERENCES teams,
    author_id INTEGER NOT NULL REFERENCES users,
    comment   TEXT NOT NULL,
    matchers  TEXT NOT NULL,
    weekly    TEXT,
    starts_at INTEGER NOT NULL,
    ends_at   INTEGER NOT NULL
);
CREATE INDEX silences_by_team ON silences (team_id);
