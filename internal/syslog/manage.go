package syslog

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const maxListeners = 64

// Create opens a port for a table.
func (s *Service) Create(ctx context.Context, who access.Principal, req Request) (Listener, error) {
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return Listener{}, err
	}
	address, err := req.place()
	if err != nil {
		return Listener{}, err
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	if running, failures := s.state(); len(running)+len(failures) >= maxListeners {
		return Listener{}, fault.New(fault.Conflict, "There are %d listeners, which is the limit. Delete one first.", maxListeners)
	}
	added := stored{SyslogListener: models.SyslogListener{Protocol: req.Protocol, CreatedAt: s.cfg.Now().UTC()}}
	if err := s.apply(ctx, who, req.Change, &added); err != nil {
		return Listener{}, err
	}
	bound, err := bind(req.Protocol, address)
	if err != nil {
		return Listener{}, err
	}
	host, _, _ := net.SplitHostPort(address)
	_, port, _ := net.SplitHostPort(bound.address().String()) // port 0 has become a free one
	added.Address = net.JoinHostPort(host, port)
	err = s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Create(&added.SyslogListener).Error; err != nil {
			return err
		}
		return added.event(who, "create", added.summary()).Record(tx)
	})
	if err == nil {
		err = s.syncWith(ctx, map[int64]socket{added.ID: bound})
	}
	if err != nil {
		bound.Close()
		return Listener{}, fmt.Errorf("add a syslog listener: %w", err)
	}
	return s.describe(added), nil
}

// Update changes a listener without closing its port.
func (s *Service) Update(ctx context.Context, who access.Principal, id string, change Change) (Listener, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	before, err := s.find(ctx, who, id)
	if err != nil {
		return Listener{}, err
	}
	after := before
	if err := s.apply(ctx, who, change, &after); err != nil {
		return Listener{}, err
	}
	err = s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Save(&after.SyslogListener).Error; err != nil {
			return err
		}
		return after.event(who, "change", after.summary()+"; before: "+before.summary()).Record(tx)
	})
	if err == nil {
		err = s.syncWith(ctx, nil)
	}
	return s.describe(after), err
}

// Delete closes a listener's port, after storing what it has received.
func (s *Service) Delete(ctx context.Context, who access.Principal, id string) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	found, err := s.find(ctx, who, id)
	if err != nil {
		return err
	}
	err = s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Delete(&found.SyslogListener).Error; err != nil {
			return err
		}
		return found.event(who, "delete", found.summary()).Record(tx)
	})
	if err != nil {
		return err
	}
	return s.syncWith(ctx, nil)
}

// List returns every listener, oldest first.
func (s *Service) List(ctx context.Context, who access.Principal) (listeners []Listener, err error) {
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return nil, err
	}
	all, err := s.load(ctx)
	for _, each := range all {
		listeners = append(listeners, s.describe(each))
	}
	return listeners, err
}

// Get returns one listener.
func (s *Service) Get(ctx context.Context, who access.Principal, id string) (Listener, error) {
	found, err := s.find(ctx, who, id)
	return s.describe(found), err
}

func (s *Service) find(ctx context.Context, who access.Principal, id string) (stored, error) {
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return stored{}, err
	}
	all, err := s.load(ctx)
	if err != nil {
		return stored{}, err
	}
	place := slices.IndexFunc(all, func(each stored) bool { return strconv.FormatInt(each.ID, 10) == id })
	if place < 0 {
		return stored{}, fault.New(fault.NotFound, "There is no syslog listener %.40q.", id)
	}
	return all[place], nil
}

// event is for the table's owners too, as a listener lets others write to it.
func (l stored) event(who access.Principal, verb, detail string) audit.Event {
	return audit.Event{By: who, TeamID: l.TeamID, Action: "syslog_listener." + verb, Target: l.Protocol + " " + l.Address, Detail: detail}
}

func (l stored) summary() string {
	text := "table " + l.Table
	for _, setting := range [][2]string{{"domain", l.Domain}, {"zone", l.Zone}, {"only from", l.Allow}} {
		if setting[1] != "" {
			text += ", " + setting[0] + " " + setting[1]
		}
	}
	if leaf := describeCertificate(l.Certificate); leaf != nil {
		text += ", certificate until " + leaf.Expires.Format("2 Jan 2006")
	}
	if l.ClientCA != "" {
		text += ", senders need a certificate"
	}
	return text
}
