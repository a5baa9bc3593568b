package alerting

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const maxSilences = 1000

// SilenceRequest asks that some of a team's alerts are not announced for a time.
type SilenceRequest struct {
	Team     string           `json:"team"`
	Matchers []models.Matcher `json:"matchers"`
	// StartsAt and EndsAt are written as a search's from and to are, in Zone if they name none. It starts now by default.
	StartsAt string `json:"starts_at"`
	EndsAt   string `json:"ends_at"`
	Zone     string `json:"tz"`
	// Duration may stand in place of EndsAt. A Weekly silence needs neither.
	Duration string         `json:"duration"`
	Weekly   *models.Weekly `json:"weekly"`
	Comment  string         `json:"comment"`
}

// Silence is a silence as callers see it.
type Silence struct {
	ID       int64            `json:"id"`
	Team     string           `json:"team"`
	Matchers []models.Matcher `json:"matchers"`
	StartsAt time.Time        `json:"starts_at"`
	EndsAt   time.Time        `json:"ends_at,omitzero"`
	Weekly   *models.Weekly   `json:"weekly,omitempty"`
	Comment  string           `json:"comment"`
	Author   string           `json:"author"`
	// State is active, scheduled or ended.
	State string `json:"state"`
}

func (s *silence) seenAt(now time.Time) Silence {
	state := "scheduled"
	if s.activeAt(now) {
		state = "active"
	} else if s.endedBy(now) {
		state = "ended"
	}
	return Silence{s.ID, s.Team.Name, s.Matchers, unixTime(s.StartsAt), unixTime(s.EndsAt), s.Weekly, s.Comment, s.Author.Email, state}
}

func (s *Service) loadSilences(ctx context.Context, teamID int64) (silences []*silence, err error) {
	var stored []models.Silence
	if err := s.cfg.Meta.Read(ctx).Joins("Team").Joins("Author").Order("silences.id DESC").Find(&stored, "team_id = ?", teamID).Error; err != nil {
		return nil, err
	}
	silences = make([]*silence, len(stored))
	for i := range stored {
		if silences[i], err = compileSilence(stored[i]); err != nil {
			return nil, err
		}
	}
	return silences, nil
}

// Silences lists those of the caller's teams, or of one: the active ones first, then the newest.
func (s *Service) Silences(ctx context.Context, who access.Principal, team string) (list []Silence, err error) {
	teams, err := s.teamsOf(ctx, who, team)
	if err != nil {
		return nil, err
	}
	for id := range teams {
		silences, err := s.silences.Get(ctx, id)
		if err != nil {
			return nil, err
		}
		for _, each := range silences {
			list = append(list, each.seenAt(s.cfg.Now()))
		}
	}
	rank := map[string]int{"active": 0, "scheduled": 1, "ended": 2}
	slices.SortFunc(list, func(a, b Silence) int { return cmp.Or(rank[a.State]-rank[b.State], cmp.Compare(b.ID, a.ID)) })
	return list, nil
}

// CreateSilence is for any member of the team.
func (s *Service) CreateSilence(ctx context.Context, who access.Principal, req SilenceRequest) (Silence, error) {
	if req.Team == "" {
		return Silence{}, fault.InField("team", "Name the team whose alerts are to be silenced.")
	}
	team, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Read, req.Team)
	if err != nil {
		return Silence{}, err
	}
	now := s.cfg.Now()
	made, err := req.silence(now)
	if err != nil {
		return Silence{}, err
	}
	if made.Author, err = s.cfg.Access.AuthorizeUser(ctx, who); err != nil {
		return Silence{}, err
	}
	made.Team, made.TeamID, made.AuthorID = team, team.ID, who.UserID()
	err = s.cfg.Meta.Change(ctx, func(tx *gorm.DB) error {
		var count int64
		if err := tx.Model(&models.Silence{}).Where("team_id = ? AND (ends_at = 0 OR ends_at > ?)", team.ID, now.Unix()).Count(&count).Error; err != nil {
			return err
		}
		if count >= maxSilences {
			return fault.New(fault.Conflict, "The team has %d silences, which is the limit. End one first.", maxSilences)
		}
		if err := tx.Omit(clause.Associations).Create(&made.Silence).Error; err != nil {
			return err
		}
		return silenceEvent(who, "silence.create", made.Silence).Record(tx)
	})
	return made.seenAt(now), err
}

func (req SilenceRequest) silence(now time.Time) (*silence, error) {
	zone, err := record.ParseZone(req.Zone)
	if err != nil {
		return nil, err
	}
	made := models.Silence{Comment: strings.TrimSpace(req.Comment), Weekly: req.Weekly}
	for _, matcher := range req.Matchers {
		if matcher.Label = strings.TrimSpace(matcher.Label); matcher.Label != "" {
			matcher.Label = labelName(matcher.Label)
		}
		matcher.Op = cmp.Or(matcher.Op, "=")
		made.Matchers = append(made.Matchers, matcher)
	}
	if made.Weekly != nil {
		made.Weekly.Zone = cmp.Or(made.Weekly.Zone, req.Zone, "UTC")
	}
	start, startOK := query.ParseInstant(cmp.Or(req.StartsAt, "now"), zone, now)
	end, endOK := query.ParseInstant(req.EndsAt, zone, now)
	length, lengthOK := query.ParseDuration(req.Duration)
	made.StartsAt = start / int64(time.Second)
	if lengthOK {
		made.EndsAt = made.StartsAt + int64(length/time.Second)
	} else if endOK {
		made.EndsAt = max(1, end/int64(time.Second))
	}
	switch {
	case !startOK:
		return nil, fault.InField("starts_at", "The start, %.40q, is not a time. %s", req.StartsAt, query.TimeForms)
	case req.EndsAt != "" && req.Duration != "":
		return nil, fault.InField("duration", "Give either the silence's duration or its end, not both.")
	case req.EndsAt != "" && !endOK:
		return nil, fault.InField("ends_at", "The end, %.40q, is not a time. %s", req.EndsAt, query.TimeForms)
	case req.Duration != "" && !lengthOK || made.EndsAt == 0 && made.Weekly == nil:
		return nil, fault.InField("duration", "Say how long the silence lasts, such as 2h or 7d, or give its end.")
	case made.EndsAt != 0 && made.EndsAt <= max(made.StartsAt, now.Unix()):
		return nil, fault.InField("ends_at", "The silence must end after it starts, and in the future.")
	case len(made.Comment) > maxDescription:
		return nil, fault.InField("comment", "The comment is over %d bytes.", maxDescription)
	}
	return compileSilence(made)
}

// EndSilence is for any member of its team. What still fires is then announced at its rule's next evaluation.
func (s *Service) EndSilence(ctx context.Context, who access.Principal, id int64) error {
	teams, err := s.teamsOf(ctx, who, "")
	if err != nil {
		return err
	}
	return s.cfg.Meta.Change(ctx, func(tx *gorm.DB) error {
		var stored models.Silence
		if err := tx.Limit(1).Find(&stored, id).Error; err != nil {
			return err
		}
		if _, member := teams[stored.TeamID]; !member {
			return fault.New(fault.NotFound, "There is no such silence in your teams.")
		}
		now := s.cfg.Now().Unix()
		if stored.EndsAt != 0 && stored.EndsAt <= now {
			return nil
		}
		if err := tx.Exec("UPDATE silences SET starts_at = min(starts_at, ?), ends_at = ? WHERE id = ?", now, now, id).Error; err != nil {
			return err
		}
		return silenceEvent(who, "silence.end", stored).Record(tx)
	})
}

// silenceEvent leaves out the matchers' values but for a rule's name. They may come from log lines, which an erasure must reach.
func silenceEvent(who access.Principal, action string, s models.Silence) audit.Event {
	var labels []string
	for _, matcher := range s.Matchers {
		if matcher.Label == nameLabel {
			matcher.Label += matcher.Op + matcher.Value
		}
		labels = append(labels, matcher.Label)
	}
	return audit.Event{By: who, TeamID: s.TeamID, Action: action, Target: strings.Join(labels, ", "), Detail: s.Comment}
}
