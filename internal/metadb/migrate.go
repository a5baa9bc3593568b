package metadb

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/go-gormigrate/gormigrate/v2"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
)

// A released migration is never edited: a change to the records is a new numbered file.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

func migrate(db *gorm.DB) error {
	files, err := fs.ReadDir(migrationFiles, "migrations")
	if err != nil {
		return err
	}
	var steps []*gormigrate.Migration
	for _, file := range files {
		script, err := migrationFiles.ReadFile("migrations/" + file.Name())
		if err != nil {
			return err
		}
		steps = append(steps, &gormigrate.Migration{
			ID:      file.Name(),
			Migrate: func(tx *gorm.DB) error { return tx.Exec(string(script)).Error },
		})
	}
	err = gormigrate.New(db, &gormigrate.Options{UseTransaction: true, ValidateUnknownMigrations: true}, steps).Migrate()
	if errors.Is(err, gormigrate.ErrUnknownPastMigration) {
		return fault.New(fault.Conflict, "This data folder was written by a newer Logbay; upgrade this one to open it.")
	}
	if err != nil {
		return fmt.Errorf("migrate the records: %w", err)
	}
	return nil
}
