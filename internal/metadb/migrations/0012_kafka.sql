ALTER TABLE claims ADD COLUMN held BOOLEAN NOT NULL DEFAULT false;

CREATE TABLE brokers (
    id                 INTEGER PRIMARY KEY AUTOINCREMENT,
    name               TEXT NOT NULL UNIQUE,
    addresses          TEXT NOT NULL,
    group_prefix       TEXT NOT NULL,
    sasl               TEXT NOT NULL,
    username           TEXT NOT NULL,
    sealed_password    BLOB,
    tls                BOOLEAN NOT NULL,
    ca                 TEXT NOT NULL,
    client_certificate TEXT NOT NULL,
    sealed_client_key  BLOB
);

-- A row without a team is for every team.
CREATE TABLE broker_rights (
    broker_id INTEGER NOT NULL REFERENCES brokers ON DELETE CASCADE,
    team_id   INTEGER REFERENCES teams ON DELETE CASCADE,
    topics    TEXT NOT NULL
);

CREATE TABLE topics (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id    INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    broker_id   INTEGER NOT NULL REFERENCES brokers,
    name        TEXT NOT NULL,
    domain      TEXT NOT NULL,
    start       TEXT NOT NULL,
    paused      BOOLEAN NOT NULL,
    group_seed  TEXT NOT NULL,
    attached_at DATETIME NOT NULL,
    UNIQUE (table_id, broker_id, name)
);
