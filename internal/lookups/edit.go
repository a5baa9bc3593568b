package lookups

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/kafka"
	"github.com/logbay/logbay/models"
)

// Settings make a lookup table.
type Settings struct {
	Name string `json:"name" form:"name"`
	// Key is the column that names a row.
	Key string `json:"key" form:"key"`
	// Version is the column that says which of two rows is newer. Without one, the later to be sent is.
	Version string `json:"version,omitempty" form:"version"`
	// Field is the one in which log lines have the key. By default it has the key's name.
	Field  string `json:"field" form:"field"`
	Broker string `json:"broker,omitempty" form:"broker"`
	Topic  string `json:"topic,omitempty" form:"topic"`
}

// Change holds the settings that can change. An empty Topic ends the reading of one.
type Change struct {
	Field  *string `json:"field" form:"field"`
	Broker *string `json:"broker" form:"broker"`
	Topic  *string `json:"topic" form:"topic"`
}

// Create makes an empty table. It is for a team's editors.
func (s *Service) Create(ctx context.Context, who access.Principal, team string, req Settings) (Lookup, error) {
	found, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Write, team)
	if err != nil {
		return Lookup{}, err
	}
	table := models.Lookup{
		TeamID: found.ID, Team: found, Name: strings.TrimSpace(req.Name), KeyColumn: columnName(req.Key), VersionColumn: columnName(req.Version),
		Columns: []string{}, ChangedAt: s.cfg.Now().UTC(),
	}
	switch {
	case !regexp.MustCompile(`^[a-z][a-z0-9_]{0,62}$`).MatchString(table.Name):
		return Lookup{}, fault.InField("name", "A lookup table's name is a lower-case letter, and then up to 62 of those, digits and _.")
	case !isName(table.KeyColumn):
		return Lookup{}, fault.InField("key", "Name the column that tells the rows apart, such as host.")
	case table.VersionColumn != "" && (!isName(table.VersionColumn) || table.VersionColumn == table.KeyColumn):
		return Lookup{}, fault.InField("version", "The version is a column other than the key, such as updated_at.")
	}
	change := Change{new(cmp.Or(strings.TrimSpace(req.Field), req.Key)), &req.Broker, &req.Topic}
	return s.save(ctx, who, "lookup.create", table, change, func(tx *gorm.DB, table *models.Lookup) error {
		var count int64
		if err := tx.Model(&models.Lookup{}).Where("team_id = ?", found.ID).Count(&count).Error; err != nil {
			return err
		} else if count >= maxPerTeam {
			return fault.New(fault.Conflict, "The team has %d lookup tables, which is the limit. Delete one first.", maxPerTeam)
		}
		err := tx.Omit(clause.Associations).Create(table).Error
		if errors.Is(err, gorm.ErrDuplicatedKey) {
			return &fault.Error{Code: fault.Conflict, Field: "name", Message: "That name is taken. All teams' lookup tables share one list of names."}
		}
		return err
	})
}

// Update changes a table's settings. Another topic is read from its start.
func (s *Service) Update(ctx context.Context, who access.Principal, name string, change Change) (Lookup, error) {
	old, err := s.find(ctx, who, access.Write, name)
	if err != nil {
		return Lookup{}, err
	}
	return s.save(ctx, who, "lookup.update", old, change, func(tx *gorm.DB, table *models.Lookup) error {
		changed := []string{"field"}
		if table.Broker != old.Broker || table.Topic != old.Topic {
			table.Progress, changed = models.TopicProgress{}, append(changed, "broker", "topic", "progress")
		}
		return tx.Model(table).Select(changed).Updates(table).Error
	})
}

func (s *Service) save(ctx context.Context, who access.Principal, action string, table models.Lookup, change Change, store func(*gorm.DB, *models.Lookup) error) (Lookup, error) {
	old := table
	for setting, value := range map[*string]*string{&table.Field: change.Field, &table.Broker: change.Broker, &table.Topic: change.Topic} {
		if value != nil {
			*setting = strings.TrimSpace(*value)
		}
	}
	if !isName(table.Field) {
		return Lookup{}, fault.InField("field", "Name the field in which log lines have the key, such as host.")
	}
	detail := fmt.Sprintf("key %s, by the field %s", table.KeyColumn, table.Field)
	if table.Topic == "" {
		table.Broker = ""
	} else {
		detail += fmt.Sprintf(", from %s on %s", table.Topic, table.Broker)
	}
	if err := s.checkTopic(ctx, who, old, table); err != nil {
		return Lookup{}, err
	}
	err := s.cfg.Meta.Change(ctx, func(tx *gorm.DB) error {
		if err := store(tx, &table); err != nil {
			return err
		}
		return event(who, table, action, detail).Record(tx)
	})
	return s.describe(table), err
}

// checkTopic leaves topics to owners, as a table of logs does.
func (s *Service) checkTopic(ctx context.Context, who access.Principal, old, table models.Lookup) error {
	if table.Broker == old.Broker && table.Topic == old.Topic {
		return nil
	}
	_, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Manage, table.Team.Name)
	if err == nil && table.Topic != "" {
		_, err = kafka.FeedFor(s.cfg.Meta.Read(ctx), table.Team, table.Broker, table.Topic)
	}
	return err
}

// Delete removes a table with its rows. From then on no line has its fields.
func (s *Service) Delete(ctx context.Context, who access.Principal, name string) error {
	table, err := s.find(ctx, who, access.Write, name)
	if err != nil {
		return err
	}
	err = s.cfg.Meta.Change(ctx, func(tx *gorm.DB) error {
		return errors.Join(tx.Delete(&models.Lookup{}, table.ID).Error, event(who, table, "lookup.delete", fmt.Sprint(table.LiveRows, " rows")).Record(tx))
	})
	if err != nil {
		return err
	}
	defer s.states.Delete(table.ID)
	return s.dropCopy(context.WithoutCancel(ctx), table.ID)
}

func event(who access.Principal, table models.Lookup, action, detail string) audit.Event {
	return audit.Event{By: who, TeamID: table.TeamID, Action: action, Target: table.Name, Detail: detail}
}

// columnName is in lower case, since files spell one column in several ways.
func columnName(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func isName(text string) bool {
	return text != "" && len(text) <= maxNameBytes && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}
