package accounts

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// TeamRequest creates a team.
type TeamRequest struct {
	Name string `json:"name" form:"name"`
}

// Team is a team as one caller sees it: with the caller's role, and the members by e-mail address.
type Team struct {
	access.TeamRole
	Members []Member `json:"members"`
}

// CreateTeam makes a team with the caller as its owner. It is for administrators,
// and for anyone whom some team has already let in, unless the Settings say otherwise.
func (s *Service) CreateTeam(ctx context.Context, who access.Principal, req TeamRequest) (Team, error) {
	me, err := s.Me(ctx, who)
	if err != nil {
		return Team{}, err
	}
	if !me.MayCreateTeam() && len(me.Teams) > 0 {
		return Team{}, fault.New(fault.Forbidden, "Only administrators can create teams here. Ask one to create it and make you its owner.")
	}
	if !me.MayCreateTeam() {
		return Team{}, fault.New(fault.Forbidden,
			"Only administrators and members of a team can create one. Ask an administrator, or a team's owner, to add you.")
	}
	name, err := cleanTeamName("name", req.Name)
	if err != nil {
		return Team{}, err
	}
	if err := s.db.Change(ctx, func(tx *gorm.DB) error { return s.insertTeam(tx, name, me.User) }); err != nil {
		return Team{}, err
	}
	return s.Team(ctx, who, name)
}

// MayCreateTeam reports whether CreateTeam is open to this user.
func (p Profile) MayCreateTeam() bool { return p.Admin || p.MembersCreateTeams && len(p.Teams) > 0 }

// Teams lists the caller's teams by name. An administrator gets all of them.
func (s *Service) Teams(ctx context.Context, who access.Principal) ([]access.TeamRole, error) {
	return s.access.Teams(ctx, who)
}

// TeamSummary is a row of the list of teams.
type TeamSummary struct {
	access.TeamRole
	MemberCount int `json:"member_count"`
}

// FindTeams is Teams with a search of their names, and paging.
func (s *Service) FindTeams(ctx context.Context, who access.Principal, req ListRequest) (Listing[TeamSummary], error) {
	teams, err := s.access.Teams(ctx, who)
	if err != nil {
		return Listing[TeamSummary]{}, err
	}
	var counts []struct {
		TeamID  int64
		Members int
	}
	if err := s.db.Read(ctx).Table("memberships").Select("team_id, count(*) AS members").Group("team_id").Scan(&counts).Error; err != nil {
		return Listing[TeamSummary]{}, err
	}
	members := map[int64]int{}
	for _, count := range counts {
		members[count.TeamID] = count.Members
	}
	summaries := make([]TeamSummary, len(teams))
	for i, team := range teams {
		summaries[i] = TeamSummary{team, members[team.ID]}
	}
	return narrow(summaries, req, func(team TeamSummary) string { return team.Name })
}

// FindMembers searches the members by name, address and role.
func (t Team) FindMembers(req ListRequest) (Listing[Member], error) {
	return narrow(t.Members, req, func(m Member) string { return m.Email + " " + m.Name + " " + string(m.Role) })
}

// Team returns a team to any of its members.
func (s *Service) Team(ctx context.Context, who access.Principal, name string) (Team, error) {
	mine, err := s.access.AuthorizeTeamRole(ctx, who, access.Read, name)
	if err != nil {
		return Team{}, err
	}
	team := Team{TeamRole: mine}
	err = s.db.Read(ctx).Table("memberships").
		Select("users.email, users.name, users.disabled, users.unconfirmed, memberships.role, memberships.sso_group").
		Joins("JOIN users ON users.id = memberships.user_id").
		Where("memberships.team_id = ?", mine.ID).Order("users.email").Scan(&team.Members).Error
	return team, err
}

func (s *Service) insertTeam(tx *gorm.DB, name string, owner models.User) error {
	team := models.Team{Name: name, CreatedAt: s.now().UTC()}
	err := tx.Create(&team).Error
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return about("name", fault.New(fault.Conflict, "The team name %q is taken. Choose another.", name))
	}
	if err != nil {
		return err
	}
	members := roster{tx, access.User(owner.ID), team}
	if err := members.record("team.create", name, ""); err != nil {
		return err
	}
	return members.assign(owner, models.Owner)
}
