package sharing

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// offerLifetime keeps a forgotten offer from being a standing right to take the table.
const offerLifetime = 14 * 24 * time.Hour

// HandoverRequest gives a table to another team.
type HandoverRequest struct {
	Team string `json:"team" form:"team"`
	// KeepAccess leaves the present team a grant of the whole table, which the new owners can change.
	KeepAccess bool `json:"keep_access" form:"keep_access"`
}

// HandOver offers a table to a team in place of any earlier offer. An owner of that team must accept it,
// since they will answer for its contents and its cost. If who is one, the table moves at once and there is no Offer.
func (s *Service) HandOver(ctx context.Context, who access.Principal, tableName string, req HandoverRequest) (*Offer, error) {
	own, err := s.access.Authorize(ctx, who, access.Manage, tableName)
	if err != nil {
		return nil, err
	}
	team, err := findTeam(s.meta.Read(ctx), "team", req.Team)
	if err != nil {
		return nil, err
	}
	if team.ID == own.TeamID() {
		return nil, fault.InField("team", "Team %q already owns this table.", team.Name)
	}
	offer := Offer{
		Table: tableName, From: own.TeamName(), To: team.Name, FromID: own.TeamID(),
		Handover: models.Handover{TableID: own.TableID(), TeamID: team.ID, OfferedBy: who.UserID(), KeepAccess: req.KeepAccess, ExpiresAt: s.now().Add(offerLifetime).UTC()},
	}
	if _, err := s.access.AuthorizeTeam(ctx, who, access.Manage, team.Name); err == nil {
		return nil, s.meta.Change(ctx, func(tx *gorm.DB) error { return s.move(tx, who, offer) })
	}
	err = s.meta.Write(ctx, func(tx *gorm.DB) error {
		if err := stillOwned(tx, offer.TableID, offer.FromID); err != nil {
			return err
		}
		return errors.Join(tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&offer.Handover).Error, offer.record(tx, who, "handover.offer"))
	})
	if err != nil {
		return nil, err
	}
	return s.OfferOf(ctx, who, tableName)
}

// Accept takes over a table that has been offered to a team that who owns.
func (s *Service) Accept(ctx context.Context, who access.Principal, tableName string) error {
	offer, err := s.offerTo(ctx, who, tableName)
	if err != nil {
		return err
	}
	return s.meta.Change(ctx, func(tx *gorm.DB) error {
		if err := offer.remove(tx); err != nil {
			return err
		}
		return s.move(tx, who, offer)
	})
}

// Decline refuses what Accept would take.
func (s *Service) Decline(ctx context.Context, who access.Principal, tableName string) error {
	offer, err := s.offerTo(ctx, who, tableName)
	if err != nil {
		return err
	}
	return s.end(ctx, who, offer, "handover.decline")
}

// Withdraw takes back the offer of a table that who owns.
func (s *Service) Withdraw(ctx context.Context, who access.Principal, tableName string) error {
	offer, err := s.OfferOf(ctx, who, tableName)
	if err != nil {
		return err
	}
	if offer == nil {
		return noOffer()
	}
	return s.end(ctx, who, *offer, "handover.withdraw")
}

func (s *Service) end(ctx context.Context, who access.Principal, offer Offer, action string) error {
	return s.meta.Write(ctx, func(tx *gorm.DB) error {
		if err := offer.remove(tx); err != nil {
			return err
		}
		return offer.record(tx, who, action)
	})
}

// move leaves the table's tokens as they are, so that no sender loses a line, and its grants but for the new team's own.
func (s *Service) move(tx *gorm.DB, who access.Principal, offer Offer) error {
	if err := stillOwned(tx, offer.TableID, offer.FromID); err != nil {
		return err
	}
	err := errors.Join(
		tx.Model(&models.Table{ID: offer.TableID}).Update("team_id", offer.TeamID).Error,
		tx.Delete(&models.Handover{}, "table_id = ?", offer.TableID).Error,
		tx.Delete(&models.Share{}, "table_id = ? AND team_id = ?", offer.TableID, offer.TeamID).Error,
		offer.record(tx, who, "table.handover"))
	if err == nil && offer.KeepAccess {
		_, _, err = s.store(tx, offer.TableID, grantee{teamID: &offer.FromID}, Terms{})
	}
	return err
}
