// Package saved keeps the searches that people have saved, for themselves or for a team.
//
// A saved search gives no right to read. It exists only for those who may read all of its tables;
// to anyone else, it is as if it had never been saved. It holds parameters and never an address,
// so it cannot lead to another site.
package saved

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/models"
)

// Service holds the use cases about saved searches.
type Service struct {
	db     *metadb.DB
	access *access.Control
	now    func() time.Time
}

// New returns a Service.
func New(db *metadb.DB, control *access.Control, now func() time.Time) *Service {
	return &Service{db: db, access: control, now: now}
}

// Search is a saved search as one caller sees it.
type Search struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Team is empty for a search that is the caller's alone.
	Team   string   `json:"team"`
	Tables []string `json:"tables"`
	models.SearchDefinition
	Author    string    `json:"author"` // an e-mail address
	Mine      bool      `json:"mine"`
	MayChange bool      `json:"may_change"`
	UpdatedAt time.Time `json:"updated_at"`
}

// List returns the caller's own searches and then each team's, by name.
func (s *Service) List(ctx context.Context, who access.Principal) ([]Search, error) {
	r, err := s.readerOf(ctx, who)
	if err != nil {
		return nil, err
	}
	return r.list(s.db.Read(ctx))
}

// Create saves a search. Any member may save one for their team.
func (s *Service) Create(ctx context.Context, who access.Principal, req Request) (Search, error) {
	r, err := s.readerOf(ctx, who)
	if err != nil {
		return Search{}, err
	}
	return s.store(ctx, r, req, func(*gorm.DB) (models.SavedSearch, error) {
		return models.SavedSearch{AuthorID: r.user.ID, Author: r.user, CreatedAt: s.now().UTC()}, nil
	})
}

// Update changes what req names. It is for the author and, of a team's search, for that team's editors.
func (s *Service) Update(ctx context.Context, who access.Principal, id int64, req Request) (Search, error) {
	r, err := s.readerOf(ctx, who)
	if err != nil {
		return Search{}, err
	}
	return s.store(ctx, r, req, func(tx *gorm.DB) (models.SavedSearch, error) { return r.toChange(tx, id) })
}

// Delete is for those who may Update.
func (s *Service) Delete(ctx context.Context, who access.Principal, id int64) error {
	r, err := s.readerOf(ctx, who)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		if _, err := r.toChange(tx, id); err != nil {
			return err
		}
		return tx.Delete(&models.SavedSearch{}, id).Error
	})
}

// store applies req to the record that load gives, in one transaction, so that two changes do not undo each other.
func (s *Service) store(ctx context.Context, r reader, req Request, load func(*gorm.DB) (models.SavedSearch, error)) (stored Search, err error) {
	err = s.db.Write(ctx, func(tx *gorm.DB) error {
		record, err := load(tx)
		if err != nil {
			return err
		}
		if err := s.apply(ctx, r, req, &record); err != nil {
			return err
		}
		if err := r.checkRoom(tx, record); err != nil {
			return err
		}
		record.UpdatedAt = s.now().UTC()
		if err := write(tx, &record); err != nil {
			return err
		}
		stored, _ = r.see(record)
		return nil
	})
	return stored, err
}

func write(tx *gorm.DB, record *models.SavedSearch) error {
	if err := tx.Omit(clause.Associations).Save(record).Error; err != nil {
		return err
	}
	if err := tx.Delete(&models.SavedSearchTable{}, "saved_search_id = ?", record.ID).Error; err != nil || record.AllTables {
		return err
	}
	for i := range record.Tables {
		record.Tables[i].SavedSearchID = record.ID
	}
	return tx.Create(record.Tables).Error
}

// checkRoom counts only what the caller can see, since a name that is taken would betray the rest.
func (r reader) checkRoom(tx *gorm.DB, record models.SavedSearch) error {
	all, err := r.list(tx)
	if err != nil {
		return err
	}
	this, _ := r.see(record)
	others := slices.DeleteFunc(all, func(other Search) bool { return other.Team != this.Team })
	if at := slices.IndexFunc(others, func(other Search) bool { return other.ID == this.ID }); at >= 0 {
		if foldName(others[at].Name) == foldName(this.Name) {
			return nil
		}
	} else if len(others) >= maxInList {
		return fault.New(fault.Conflict, "This list holds %d saved searches, which is the limit. Delete one first.", maxInList)
	}
	if slices.ContainsFunc(others, func(other Search) bool { return foldName(other.Name) == foldName(this.Name) }) {
		taken := fault.New(fault.Conflict, "There is already a saved search named %q. Choose another name, or update that one.", this.Name)
		taken.Field = "name"
		return taken
	}
	return nil
}
