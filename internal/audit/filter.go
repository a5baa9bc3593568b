package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const maxTerms = 20

// filter is a Request that has been authorized and read.
type filter struct {
	team                  models.Team
	actor, action, target string
	terms                 []string
	// from and to are in Unix milliseconds. No entry between them has an id outside firstID to lastID.
	from, to, firstID, lastID int64
	zone                      *time.Location
}

func (s *Service) filter(ctx context.Context, who access.Principal, req Request) (f filter, err error) {
	f = filter{
		actor: strings.ToLower(strings.TrimSpace(req.Actor)), action: strings.ToLower(strings.TrimSpace(req.Action)),
		target: strings.TrimSpace(req.Target), to: math.MaxInt64, lastID: math.MaxInt64,
	}
	if f.team, err = s.authorize(ctx, who, req.Team); err != nil {
		return f, err
	}
	if f.zone, err = record.ParseZone(req.Zone); err != nil {
		return f, err
	}
	for _, term := range regexp.MustCompile(`"[^"]*"|[^\s"]+`).FindAllString(req.Text, -1) {
		f.terms = append(f.terms, strings.Trim(term, `"`))
	}
	if len(f.terms) > maxTerms || len(req.Text)+len(f.actor)+len(f.action)+len(f.target) > 2*maxDetailBytes {
		return f, fault.InField("q", "This search is too long. Keep to %d words or phrases.", maxTerms)
	}
	now := s.cfg.Now()
	if err := cmp.Or(readTime("from", req.From, f.zone, now, &f.from), readTime("to", req.To, f.zone, now, &f.to)); err != nil {
		return f, err
	}
	if f.from >= f.to {
		return f, fault.InField("to", "The end of the range must be after its start. A date alone is the start of that day.")
	}
	if err := s.boundIDs(ctx, &f); err != nil || req.Cursor == "" {
		return f, err
	}
	before, err := strconv.ParseUint(req.Cursor, 10, 63)
	if err != nil {
		return f, fault.InField("cursor", "The cursor is not one that a search gave. Start again without it.")
	}
	f.lastID = min(f.lastID, int64(before)-1)
	return f, nil
}

func readTime(key, text string, zone *time.Location, now time.Time, millis *int64) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	nanos, ok := query.ParseInstant(text, zone, now)
	if !ok {
		return fault.InField(key, "The time %.60q cannot be read. Write it as 2027-01-04, 2027-01-04 10:00 or now-7d.", text)
	}
	*millis = time.Unix(0, nanos).Add(time.Millisecond - 1).UnixMilli()
	return nil
}

// boundIDs turns the range of time into one of ids, which the index of words understands.
// It looks at many entries at each end, because ids and times part company where the clock was set back.
func (s *Service) boundIDs(ctx context.Context, f *filter) error {
	const within = "(SELECT id FROM audit_entries WHERE created_at >= @from AND created_at < @to ORDER BY created_at %s LIMIT 2000)"
	if f.from == 0 && f.to == math.MaxInt64 {
		return nil
	}
	statement := fmt.Sprintf("SELECT (SELECT coalesce(min(id), 0) FROM "+within+"), (SELECT coalesce(max(id), 0) FROM "+within+")", "ASC", "DESC")
	return s.cfg.Meta.Read(ctx).Raw(statement, map[string]any{"from": f.from, "to": f.to}).Row().Scan(&f.firstID, &f.lastID)
}

// narrow selects the matching entries as e, newest first. For all but the text, the index of words only narrows and SQL decides.
func (f filter) narrow(db *gorm.DB) *gorm.DB {
	var words []string
	require := func(pattern, text string) bool {
		indexed := strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
		if indexed {
			words = append(words, fmt.Sprintf(pattern, strings.NewReplacer(`"`, " ", "\x00", " ").Replace(text)))
		}
		return indexed
	}
	db = db.Where("e.created_at >= ? AND e.created_at < ?", f.from, f.to)
	if f.team.ID != 0 {
		require(`team : "%s"`, fmt.Sprint("0team", f.team.ID))
		db = db.Where("e.team_id = ?", f.team.ID)
	}
	if f.actor != "" {
		require(`actor : ^ "%s"`, f.actor)
		db = db.Where("e.actor = ?", f.actor)
	}
	if f.action != "" {
		require(`action : ^ "%s"`, f.action)
		db = db.Where("instr(e.action || '.', ?) = 1", f.action+".")
	}
	if f.target != "" {
		require(`target : ^ "%s"`, f.target)
		db = db.Where("e.target = ? COLLATE NOCASE", f.target)
	}
	for _, term := range f.terms {
		if !require(`- team : "%s" *`, term) {
			db = db.Where("instr(e.actor || ' ' || e.target || ' ' || e.detail, ?) > 0", term)
		}
	}
	if len(words) == 0 {
		return db.Table("audit_entries AS e NOT INDEXED").Where("e.id BETWEEN ? AND ?", f.firstID, f.lastID).Order("e.id DESC")
	}
	return db.Table("audit_words CROSS JOIN audit_entries AS e ON e.id = audit_words.rowid").
		Where("audit_words MATCH ? AND audit_words.rowid BETWEEN ? AND ?", strings.Join(words, " AND "), f.firstID, f.lastID).
		Order("audit_words.rowid DESC")
}

// describe says which entries req asks for.
func (req Request) describe() string {
	var parts []string
	for _, part := range [][2]string{{"text", req.Text}, {"actor", req.Actor}, {"action", req.Action}, {"target", req.Target}, {"from", req.From}, {"to", req.To}} {
		if part[1] != "" {
			parts = append(parts, fmt.Sprintf("%s %q", part[0], part[1]))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "all entries")
}
