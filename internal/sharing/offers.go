package sharing

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Offer is a handover that waits for an answer.
type Offer struct {
	Table string `json:"table" gorm:"column:table_name"`
	From  string `json:"from" gorm:"column:from_name"`
	To    string `json:"to" gorm:"column:to_name"`
	// By is the e-mail address of the owner who made it.
	By string `json:"by" gorm:"column:by_email"`
	models.Handover
	// Tokens and Grants count what stays in force.
	Tokens int   `json:"tokens"`
	Grants int   `json:"grants"`
	FromID int64 `json:"-"`
}

// OfferOf returns the open offer of a table that who owns, or nil.
func (s *Service) OfferOf(ctx context.Context, who access.Principal, tableName string) (*Offer, error) {
	own, err := s.access.Authorize(ctx, who, access.Manage, tableName)
	if err != nil {
		return nil, err
	}
	offers, err := s.openOffers(ctx, "handovers.table_id = ?", own.TableID())
	if len(offers) == 0 {
		return nil, err
	}
	return &offers[0], err
}

// Offers returns, by table, those that wait for the teams that who owns.
func (s *Service) Offers(ctx context.Context, who access.Principal) ([]Offer, error) {
	teams, err := s.access.Teams(ctx, who)
	if err != nil {
		return nil, err
	}
	var owned []int64
	for _, team := range teams {
		if team.Role == models.Owner {
			owned = append(owned, team.ID)
		}
	}
	return s.openOffers(ctx, "handovers.team_id IN ?", owned)
}

func (s *Service) offerTo(ctx context.Context, who access.Principal, tableName string) (Offer, error) {
	offers, err := s.Offers(ctx, who)
	if err != nil {
		return Offer{}, err
	}
	if at := slices.IndexFunc(offers, func(offer Offer) bool { return offer.Table == tableName }); at >= 0 {
		return offers[at], nil
	}
	return Offer{}, noOffer()
}

// openOffers leaves out those whose maker no longer owns the table, or somebody who is removed from a team could still take it along.
func (s *Service) openOffers(ctx context.Context, condition string, argument any) (offers []Offer, err error) {
	err = s.meta.Read(ctx).Table("handovers").
		Select(`handovers.*, tables.name AS table_name, giver.id AS from_id, giver.name AS from_name, taker.name AS to_name, users.email AS by_email,
			(SELECT count(*) FROM ingest_tokens WHERE table_id = tables.id) AS tokens,
			(SELECT count(*) FROM shares WHERE table_id = tables.id AND coalesce(team_id, 0) <> taker.id) AS grants`).
		Joins(`JOIN tables ON tables.id = handovers.table_id JOIN teams AS giver ON giver.id = tables.team_id
			JOIN teams AS taker ON taker.id = handovers.team_id JOIN users ON users.id = handovers.offered_by`).
		Where(condition, argument).Order("tables.name").Scan(&offers).Error
	return slices.DeleteFunc(offers, func(offer Offer) bool {
		_, refusal := s.access.Authorize(ctx, access.User(offer.OfferedBy), access.Manage, offer.Table)
		return refusal != nil || s.ended(&offer.ExpiresAt)
	}), err
}

// remove fails if the offer has been withdrawn or changed since it was read.
func (o Offer) remove(tx *gorm.DB) error {
	removed := tx.Delete(&models.Handover{}, "table_id = ? AND team_id = ? AND keep_access = ?", o.TableID, o.TeamID, o.KeepAccess)
	if removed.Error == nil && removed.RowsAffected == 0 {
		return noOffer()
	}
	return removed.Error
}

// record tells the owners of both teams.
func (o Offer) record(tx *gorm.DB, who access.Principal, action string) error {
	event := audit.Event{By: who, TeamID: o.FromID, Action: action, Target: o.Table, Detail: fmt.Sprintf("from team %s to team %s", o.From, o.To)}
	if o.KeepAccess {
		event.Detail += fmt.Sprintf("; %s keeps read access", o.From)
	}
	other := event
	other.TeamID = o.TeamID
	return errors.Join(event.Record(tx), other.Record(tx))
}

func noOffer() error {
	return fault.New(fault.NotFound, "There is no such offer. It may have been answered or withdrawn, or have run out.")
}
