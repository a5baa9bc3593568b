CREATE TABLE saved_searches (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL,
    author_id  INTEGER NOT NULL REFERENCES users,
    team_id    INTEGER REFERENCES teams ON DELETE CASCADE,
    all_tables BOOLEAN NOT NULL,
    definition TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL
);
CREATE INDEX saved_searches_by_author ON saved_searches (author_id);
CREATE INDEX saved_searches_by_team ON saved_searches (team_id);

-- By id, so that a search never comes to mean another team's table that has taken the name of a deleted one.
CREATE TABLE saved_search_tables (
    saved_search_id INTEGER NOT NULL REFERENCES saved_searches ON DELETE CASCADE,
    table_id        INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    PRIMARY KEY (saved_search_id, table_id)
) WITHOUT ROWID;
CREATE INDEX saved_search_tables_by_table ON saved_search_tables (table_id);

CREATE TRIGGER saved_searches_go_with_their_last_table BEFORE DELETE ON tables
BEGIN
    DELETE FROM saved_searches
    WHERE id IN (SELECT saved_search_id FROM saved_search_tables WHERE table_id = OLD.id)
      AND NOT EXISTS (SELECT 1 FROM saved_search_tables WHERE saved_search_id = saved_searches.id AND table_id <> OLD.id);
END;
