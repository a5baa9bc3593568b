ALTER TABLE claims ADD COLUMN total INTEGER NOT NULL DEFAULT 0;

-- A table's rows outlive it, as its team has still sent those lines.
CREATE TABLE daily_usages (
    table_id INTEGER NOT NULL,
    day      INTEGER NOT NULL,
    domain   TEXT NOT NULL,
    team_id  INTEGER NOT NULL,
    lines    INTEGER NOT NULL,
    bytes    INTEGER NOT NULL,
    refused  INTEGER NOT NULL,
    PRIMARY KEY (table_id, day, domain, team_id)
) WITHOUT ROWID;
CREATE INDEX daily_usages_by_team ON daily_usages (team_id, day);
CREATE INDEX daily_usages_by_day ON daily_usages (day);

CREATE TABLE team_quotas (
    team_id     INTEGER PRIMARY KEY REFERENCES teams ON DELETE CASCADE,
    daily_bytes INTEGER NOT NULL
);

CREATE TABLE table_limits (
    table_id      INTEGER PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
    domain_quotas TEXT NOT NULL,
    size_cap      INTEGER NOT NULL
);

CREATE TABLE quota_mails (
    day       INTEGER NOT NULL,
    about     TEXT NOT NULL,
    recipient TEXT NOT NULL,
    PRIMARY KEY (day, about, recipient)
) WITHOUT ROWID;
