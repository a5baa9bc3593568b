ALTER TABLE tables ADD COLUMN pipeline TEXT;
ALTER TABLE tables ADD COLUMN extractions TEXT;
