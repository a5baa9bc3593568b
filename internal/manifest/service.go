// Package manifest writes a team's objects as a YAML file, and makes them match one.
//
// It stores nothing and checks no value itself: it calls the use cases that pages call, so rights, limits
// and the audit log are the same. A new kind of object is a field in the File, a file here, and a row in kinds.
package manifest

import (
	"context"
	"sync"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/parsing"
	"github.com/logbay/logbay/internal/sharing"
	"github.com/logbay/logbay/internal/tables"
)

// Config is what a Service needs.
type Config struct {
	Access   *access.Control
	Tables   *tables.Service
	Parsing  *parsing.Service
	Sharing  *sharing.Service
	Cost     *cost.Service
	Channels *channels.Service
	Alerts   *alerting.Service
	Boards   *dashboards.Service
}

// Service holds the package's use cases.
type Service struct {
	cfg Config
	// applying holds a *sync.Mutex for each team, so that two files take turns.
	applying sync.Map
}

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg: cfg} }

// kind is one kind of object.
type kind struct {
	// read adds the team's objects to its File.
	read func(ctx context.Context, owner owner, file *File) error
	// plan says what makes the present objects match the wanted ones, or what is wrong with those.
	plan func(ctx context.Context, p *planner) error
}

// kinds come after those that they depend on.
func kinds() []kind {
	return []kind{
		{readTables, planTables}, {readPipelines, planPipelines}, {readGrants, planGrants}, {readLimits, planLimits},
		{readChannels, planChannels}, {readAlerts, planAlerts}, {readBoards, planBoards},
		{func(context.Context, owner, *File) error { return nil }, planUnlistedChannels},
	}
}

// owner is a caller who manages a team, with the use cases that they may call.
type owner struct {
	Config
	who  access.Principal
	team string
}

// Request asks for a team to match a file.
type Request struct {
	// Team, if set, must be the one that the file names.
	Team string `param:"team"`
	// Prune drops the team's objects that the file leaves out.
	Prune bool `query:"prune" form:"prune"`
	// Plan is the ID of the Plan that was shown. Only Apply needs it.
	Plan string `query:"plan" form:"plan"`
	Text string `form:"text"`
	// Variables fill ${NAME} in secrets.
	Variables map[string]string
}

// FilePart names the file among the parts of a body that also holds variables. No variable can have this name.
const FilePart = "file.yaml"

// Get writes the file that matches a team as it is. It is for owners.
func (s *Service) Get(ctx context.Context, who access.Principal, team string) (File, error) {
	owner, err := s.owner(ctx, who, team)
	if err != nil {
		return File{}, err
	}
	return owner.present(ctx)
}

// Plan checks a whole file, and says what Apply would do. It changes nothing. A faulty file gives Mistakes.
func (s *Service) Plan(ctx context.Context, who access.Principal, req Request) (Plan, error) {
	p, err := s.planner(ctx, who, req)
	if err != nil {
		return Plan{}, err
	}
	return p.plan(ctx)
}

// Apply carries out the plan that req names, provided that planning again gives the same one.
func (s *Service) Apply(ctx context.Context, who access.Principal, req Request) (Plan, error) {
	p, err := s.planner(ctx, who, req)
	if err != nil {
		return Plan{}, err
	}
	turn, _ := s.applying.LoadOrStore(p.team, &sync.Mutex{})
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()

	plan, err := p.plan(ctx)
	switch {
	case err != nil:
		return Plan{}, err
	case req.Plan == "":
		return Plan{}, fault.InField("plan", "Ask for the file's plan first, and pass its id as plan.")
	case req.Plan != plan.ID:
		return Plan{}, fault.New(fault.Conflict, "The file or the team has changed since that plan was shown, so nothing was applied. Look at the new plan.")
	}
	ctx = context.WithoutCancel(ctx) // a caller who leaves must not leave half a plan
	for done, change := range plan.Changes {
		warnings, err := change.apply(ctx)
		if err != nil {
			cause := fault.From(err)
			return Plan{}, fault.Wrap(err, cause.Code, "Stopped at %s %s, with %d of %d changes made. %s Apply the file again for the rest.",
				change.Kind, change.Name, done, len(plan.Changes), cause.Message)
		}
		for _, warning := range warnings {
			plan.Notes = append(plan.Notes, change.Name+": "+warning)
		}
	}
	return plan, nil
}

func (s *Service) owner(ctx context.Context, who access.Principal, teamName string) (owner, error) {
	team, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Manage, teamName)
	return owner{s.cfg, who, team.Name}, err
}

func (o owner) present(ctx context.Context) (File, error) {
	file := File{Team: o.team}
	for _, kind := range kinds() {
		if err := kind.read(ctx, o, &file); err != nil {
			return File{}, err
		}
	}
	return file, nil
}
