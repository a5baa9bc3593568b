package accounts

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
)

// Settings are what administrators decide for everyone.
type Settings struct {
	// MembersCreateTeams lets a member of any team found another.
	MembersCreateTeams bool `json:"members_create_teams"`
}

// SettingsRequest changes the Settings.
type SettingsRequest struct {
	MembersCreateTeams *bool `json:"members_create_teams" form:"members_create_teams"`
}

// ChangeSettings is for administrators. Everyone can read the settings in their Profile.
func (s *Service) ChangeSettings(ctx context.Context, who access.Principal, req SettingsRequest) (Settings, error) {
	if err := s.access.AuthorizeAdmin(ctx, who); err != nil {
		return Settings{}, err
	}
	if req.MembersCreateTeams == nil {
		return Settings{}, fault.InField("members_create_teams", "Set members_create_teams to true or false.")
	}
	settings := Settings{MembersCreateTeams: *req.MembersCreateTeams}
	return settings, s.db.Change(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec("UPDATE installation SET members_create_teams = ?", settings.MembersCreateTeams).Error; err != nil {
			return err
		}
		return audit.Event{By: who, Action: "settings.change", Target: "members_create_teams", Detail: fmt.Sprint("to ", settings.MembersCreateTeams)}.Record(tx)
	})
}

func (s *Service) loadSettings(ctx context.Context, _ struct{}) (settings Settings, err error) {
	err = s.db.Read(ctx).Table("installation").Take(&settings).Error
	return settings, err
}
