CREATE TABLE channels (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    team_id       INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    name          TEXT NOT NULL COLLATE NOCASE,
    type          TEXT NOT NULL,
    sealed        BLOB NOT NULL,
    settings      TEXT NOT NULL,
    fallback_id   INTEGER REFERENCES channels ON DELETE SET NULL,
    error         TEXT NOT NULL,
    failing_since DATETIME,
    delivered_at  DATETIME,
    created_at    DATETIME NOT NULL,
    UNIQUE (team_id, name)
);

-- rule_id refers to nothing, because the resolutions of a deleted rule must still go out.
CREATE TABLE deliveries (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    channel_id  INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    message_key TEXT NOT NULL,
    rule_id     INTEGER NOT NULL,
    rule_name   TEXT NOT NULL,
    firing      INTEGER NOT NULL,
    resolved    INTEGER NOT NULL,
    group_names TEXT NOT NULL,
    state       TEXT NOT NULL,
    due_at      INTEGER,
    attempts    INTEGER NOT NULL,
    progress    INTEGER NOT NULL,
    error       TEXT NOT NULL,
    answer      TEXT NOT NULL,
    origin_id   INTEGER,
    handed_to   TEXT NOT NULL,
    created_at  DATETIME NOT NULL,
    finished_at DATETIME,
    UNIQUE (message_key, channel_id)
);
CREATE INDEX deliveries_by_channel ON deliveries (channel_id);
CREATE INDEX deliveries_by_rule ON deliveries (rule_id);
CREATE INDEX deliveries_waiting ON deliveries (channel_id, rule_id) WHERE state = 'waiting';
CREATE INDEX deliveries_due ON deliveries (channel_id, due_at) WHERE due_at IS NOT NULL;

-- Apart from its delivery, so that counting a try does not write a large message again.
CREATE TABLE delivery_bodies (
    delivery_id INTEGER PRIMARY KEY REFERENCES deliveries ON DELETE CASCADE,
    message     BLOB NOT NULL
);

CREATE TABLE diverted_alerts (
    channel_id  INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    fallback_id INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    PRIMARY KEY (channel_id, fingerprint, fallback_id)
) WITHOUT ROWID;

CREATE TABLE standing_alerts (
    channel_id  INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    rule_id     INTEGER NOT NULL,
    origin_id   INTEGER,
    message     BLOB NOT NULL,
    PRIMARY KEY (channel_id, fingerprint)
);
