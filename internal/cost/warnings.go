package cost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/mail"
	"github.com/logbay/logbay/models"
)

// WarnPercent is the share of a quota at which owners are warned.
const WarnPercent = 80

// Warning is a quota that is nearly used up today, or wholly. A team's has no Table and no Domain.
type Warning struct {
	Team      string `json:"team"`
	Table     string `json:"table,omitempty"`
	Domain    string `json:"domain,omitempty"`
	Quota     Bytes  `json:"quota"`
	UsedBytes int64  `json:"used_bytes"`
	// Percent is rounded down, so 100 means that lines are refused.
	Percent int64  `json:"percent"`
	Message string `json:"message"`

	of quota
}

// Path is that of the page on which the quota is shown.
func (w Warning) Path() string {
	if w.Table == "" {
		return "/teams/" + url.PathEscape(w.Team) + "/usage"
	}
	return "/tables/" + url.PathEscape(w.Table) + "/usage"
}

// Attention is what somebody should act on now.
type Attention struct {
	// Warnings are those of the teams that they own, fullest first.
	Warnings []Warning `json:"warnings"`
	// DiskFull says that writers get 503.
	DiskFull bool `json:"disk_full"`
}

// Attention reads nothing but memory, as every page asks for it.
func (s *Service) Attention(ctx context.Context, who access.Principal) (Attention, error) {
	if _, err := s.cfg.Access.AuthorizeUser(ctx, who); err != nil {
		return Attention{}, err
	}
	warnings, err := s.warnings(ctx, func(q quota) bool {
		_, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Manage, q.Team)
		return err == nil
	})
	return Attention{warnings, s.cfg.Disk.reading.Load().Full()}, err
}

func (s *Service) warnings(ctx context.Context, wanted func(quota) bool) ([]Warning, error) {
	quotas, err := s.cfg.Meter.quotas.Get(ctx, struct{}{})
	warnings := []Warning{}
	for _, q := range quotas.all {
		if used := s.cfg.Meter.used(q); 100*used >= WarnPercent*int64(q.Bytes) && wanted(q) {
			warnings = append(warnings, newWarning(q, used))
		}
	}
	slices.SortFunc(warnings, func(a, b Warning) int {
		return cmp.Or(cmp.Compare(b.Percent, a.Percent), cmp.Compare(a.Message, b.Message))
	})
	return warnings, err
}

func newWarning(q quota, used int64) Warning {
	w := Warning{Team: q.Team, Table: q.Table, Domain: q.Domain, Quota: q.Bytes, UsedBytes: used, Percent: min(100, 100*used/int64(q.Bytes)), of: q}
	w.Message = fmt.Sprintf("%s has used %d%% of its daily quota of %s.", q.subject(), w.Percent, q.Bytes)
	if w.Percent == 100 {
		w.Message = fmt.Sprintf("%s %s %s, so its lines are refused until 00:00 UTC.", q.subject(), usedUp, q.Bytes)
	}
	return w
}

// mailWarnings tells each owner of each quota once a day that it is near, and once that it is reached.
// An owner gets one mail for all that are due, and one that fails is tried again at the next run.
func (s *Service) mailWarnings(ctx context.Context, now time.Time) error {
	if s.cfg.Mail == nil {
		return nil
	}
	warnings, err := s.warnings(ctx, func(quota) bool { return true })
	if err != nil {
		return err
	}
	due := map[string][]Warning{}
	for _, w := range warnings {
		var owners []string
		err := s.cfg.Meta.Read(ctx).Raw(`SELECT email FROM users JOIN memberships ON user_id = id WHERE team_id = ? AND role = ? AND NOT disabled
			AND NOT EXISTS (SELECT 1 FROM quota_mails WHERE day = ? AND about = ? AND recipient = email)`,
			w.of.TeamID, models.Owner, dayOf(now), w.about()).Scan(&owners).Error
		if err != nil {
			return err
		}
		for _, owner := range owners {
			due[owner] = append(due[owner], w)
		}
	}
	var failures []error
	for owner, theirs := range due {
		failures = append(failures, s.mailOwner(ctx, owner, theirs, dayOf(now)))
	}
	return errors.Join(failures...)
}

// about includes the quota, so that one which was raised and fills again is told of again.
func (w Warning) about() string {
	return fmt.Sprintf("%d %d %q %d %t", w.of.TeamID, w.of.TableID, w.Domain, w.Quota, w.Percent == 100)
}

func (s *Service) mailOwner(ctx context.Context, owner string, warnings []Warning, day int64) error {
	message := mail.Message{To: []string{owner}, Subject: fmt.Sprintf("Logbay: %s is at %d%% of its daily quota", warnings[0].of.subject(), warnings[0].Percent)}
	if len(warnings) > 1 {
		message.Subject += fmt.Sprintf(", and %d more", len(warnings)-1)
	}
	var sent []models.QuotaMail
	for _, w := range warnings {
		message.Text += fmt.Sprintf("%s It has sent %s today.\n%s\n\n", w.Message, humanize.Bytes(uint64(w.UsedBytes)), s.cfg.URL+w.Path())
		sent = append(sent, models.QuotaMail{Day: day, About: w.about(), Recipient: owner})
	}
	message.Text += "Past a quota, senders get 429 until 00:00 UTC. An owner can raise a domain's quota, and an administrator a team's.\n" +
		"You get this mail as an owner of the team.\n"
	if err := s.cfg.Mail.Send(ctx, message); err != nil {
		return err
	}
	return s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error { return tx.Create(sent).Error })
}
