package kibana

import (
	"context"
	"strings"

	"github.com/logbay/logbay/internal/access"
)

// Tables lists those that who can choose for an index pattern, with the team's own first.
func (s *Service) Tables(ctx context.Context, who access.Principal, team string) ([]string, error) {
	if err := s.Allow(ctx, who, team); err != nil {
		return nil, err
	}
	grants, err := s.cfg.Access.Readable(ctx, who)
	var own, others []string
	for _, grant := range grants {
		if strings.EqualFold(grant.TeamName(), team) {
			own = append(own, grant.TableName())
		} else {
			others = append(others, grant.TableName())
		}
	}
	return append(own, others...), err
}
