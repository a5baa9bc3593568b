package cost

import (
	"context"
	"errors"
	"maps"

	"gorm.io/gorm"

	"github.com/logbay/logbay/models"
)

// ForgetDomains counts the usage of a table's domains under OtherDomains, but for those
// that are kept or have a quota. A domain's name comes from lines, and must go when they are erased.
func (s *Service) ForgetDomains(ctx context.Context, tableID int64, kept map[string]bool) error {
	limits, err := readLimits(s.cfg.Meta.Read(ctx), tableID)
	if err != nil {
		return err
	}
	forgotten := func(domain string) bool {
		return !kept[domain] && limits.DomainQuotas[domain] == 0 && domain != OtherDomains
	}
	meter := s.cfg.Meter
	meter.mu.Lock()
	maps.DeleteFunc(meter.byDomain[tableID], func(domain string, _ int64) bool { return forgotten(domain) })
	meter.mu.Unlock()
	if err := meter.save(ctx); err != nil {
		return err
	}
	return s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		var domains []string
		err := tx.Model(&models.DailyUsage{}).Where("table_id = ?", tableID).Distinct().Pluck("domain", &domains).Error
		for _, domain := range domains {
			if err == nil && forgotten(domain) {
				err = countAsOther(tx, tableID, domain)
			}
		}
		return err
	})
}

func countAsOther(tx *gorm.DB, tableID int64, domain string) error {
	return errors.Join(
		tx.Exec(`INSERT INTO daily_usages (table_id, day, domain, team_id, lines, bytes, refused)
			SELECT table_id, day, ?, team_id, lines, bytes, refused FROM daily_usages WHERE table_id = ? AND domain = ?
			ON CONFLICT DO UPDATE SET lines = lines + excluded.lines, bytes = bytes + excluded.bytes, refused = refused + excluded.refused`,
			OtherDomains, tableID, domain).Error,
		tx.Delete(&models.DailyUsage{}, "table_id = ? AND domain = ?", tableID, domain).Error)
}
