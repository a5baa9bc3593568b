-- A subject_id of 0 stands for each user, team or table that has no limit of that kind itself.
CREATE TABLE query_limits (
    scope        TEXT NOT NULL,
    subject_id   INTEGER NOT NULL,
    per_second   INTEGER NOT NULL,
    concurrent   INTEGER NOT NULL,
    longest_range INTEGER NOT NULL, -- nanoseconds, as is run_time
    rows_scanned INTEGER NOT NULL,
    run_time     INTEGER NOT NULL,
    memory       INTEGER NOT NULL,
    result_size  INTEGER NOT NULL,
    PRIMARY KEY (scope, subject_id)
) WITHOUT ROWID;

CREATE TABLE query_blocks (
    fingerprint TEXT PRIMARY KEY,
    message     TEXT NOT NULL,
    blocked_by  TEXT NOT NULL,
    created_at  DATETIME NOT NULL
);
