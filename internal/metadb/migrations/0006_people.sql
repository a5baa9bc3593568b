ALTER TABLE installation ADD COLUMN members_create_teams BOOLEAN NOT NULL DEFAULT TRUE;

ALTER TABLE users ADD COLUMN disabled BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE users ADD COLUMN unconfirmed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE users ADD COLUMN sso_issuer TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN sso_subject TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN last_sign_in_at DATETIME;
CREATE UNIQUE INDEX users_by_identity ON users (sso_issuer, sso_subject) WHERE sso_subject <> '';

ALTER TABLE memberships ADD COLUMN sso_group TEXT NOT NULL DEFAULT '';
ALTER TABLE memberships ADD COLUMN own_role TEXT NOT NULL DEFAULT '';

CREATE INDEX sessions_by_user ON sessions (user_id);

CREATE TABLE user_groups (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    name    TEXT NOT NULL,
    PRIMARY KEY (user_id, name)
);
CREATE INDEX user_groups_by_name ON user_groups (name);

CREATE TABLE team_groups (
    team_id INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    name    TEXT NOT NULL,
    role    TEXT NOT NULL,
    PRIMARY KEY (team_id, name)
);

CREATE TABLE invitations (
    id          TEXT PRIMARY KEY,
    team_id     INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    email       TEXT NOT NULL,
    role        TEXT NOT NULL,
    secret_hash TEXT NOT NULL UNIQUE,
    mailed      BOOLEAN NOT NULL,
    uses        INTEGER NOT NULL,
    created_by  INTEGER NOT NULL REFERENCES users,
    created_at  DATETIME NOT NULL,
    expires_at  DATETIME NOT NULL
);
CREATE INDEX invitations_by_team ON invitations (team_id, email);
CREATE INDEX invitations_by_email ON invitations (email);

CREATE TABLE password_resets (
    secret_hash TEXT PRIMARY KEY,
    user_id     INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    created_by  INTEGER NOT NULL REFERENCES users,
    expires_at  DATETIME NOT NULL
);

CREATE TABLE api_tokens (
    id           TEXT PRIMARY KEY,
    user_id      INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    name         TEXT NOT NULL,
    secret_hash  TEXT NOT NULL UNIQUE,
    created_at   DATETIME NOT NULL,
    expires_at   DATETIME NOT NULL,
    last_used_at DATETIME
);
CREATE INDEX api_tokens_by_user ON api_tokens (user_id);
