CREATE TABLE boards (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    team_id    INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    name       TEXT NOT NULL,
    definition TEXT NOT NULL,
    version    INTEGER NOT NULL,
    editor_id  INTEGER NOT NULL REFERENCES users,
    updated_at DATETIME NOT NULL
);
CREATE UNIQUE INDEX boards_by_name ON boards (team_id, lower(name));

-- A default view that someone has opened: of a team's board, or of a table's overview. The zone decides its buckets.
CREATE TABLE board_visits (
    board_id  INTEGER REFERENCES boards ON DELETE CASCADE,
    table_id  INTEGER REFERENCES tables ON DELETE CASCADE,
    zone      TEXT NOT NULL,
    user_id   INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    opened_at INTEGER NOT NULL
);
CREATE UNIQUE INDEX board_visits_by_view ON board_visits (ifnull(board_id, 0), ifnull(table_id, 0), zone);
