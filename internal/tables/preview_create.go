package tables

import (
	"context"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// PreviewCreate checks req as Create does, and says how the table would differ from the defaults. It changes nothing.
func (s *Service) PreviewCreate(ctx context.Context, who access.Principal, req Request) (Plan, error) {
	if _, err := s.access.AuthorizeTeam(ctx, who, access.Manage, req.Team); err != nil {
		return Plan{}, err
	}
	wanted, err := req.definition()
	if err != nil {
		return Plan{}, err
	}
	var namesakes int64
	if err := s.meta.Read(ctx).Model(&models.Table{}).Where("name = ?", req.Name).Count(&namesakes).Error; err != nil {
		return Plan{}, err
	}
	if namesakes > 0 {
		return Plan{}, fault.InField("name", "The name %q is taken by another team's table, so choose another.", req.Name)
	}
	return Plan{Changes: differences(defaults(), wanted)}, nil
}
