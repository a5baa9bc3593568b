package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Where a topic is read from at first.
const (
	Earliest = "earliest"
	Latest   = "latest"
)

const (
	maxTopics      = 100 // of one table
	maxDomainBytes = 255
)

// TopicRequest attaches a topic to a table.
type TopicRequest struct {
	Broker string `json:"broker" form:"broker"`
	Topic  string `json:"topic" form:"topic"`
	// Domain, if set, is put on every line.
	Domain string `json:"domain" form:"domain"`
	Start  string `json:"start" form:"start"`
}

// Topic is one that is attached, and how its reading goes.
type Topic struct {
	ID int64 `json:"id"`
	TopicRequest
	Paused bool `json:"paused"`
	Status
}

// Offer is what a team may read from a broker.
type Offer struct {
	Broker string   `json:"broker"`
	Topics []string `json:"topics"`
}

// Topics are a table's, and the patterns of those that its team may attach.
type Topics struct {
	Attached []Topic `json:"topics"`
	Offers   []Offer `json:"brokers"`
}

// Topics returns a table's, to the members of its team.
func (s *Service) Topics(ctx context.Context, who access.Principal, table string) (Topics, error) {
	list := Topics{Attached: []Topic{}, Offers: []Offer{}}
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Read, table)
	if err != nil {
		return list, err
	}
	if grant.Role() == "" {
		return list, fault.New(fault.Forbidden, "The topics of table %q are for the members of team %q.", table, grant.TeamName())
	}
	plans, err := s.plans.Get(ctx, struct{}{})
	if err != nil {
		return list, err
	}
	for _, p := range plans {
		if p.topic.TableID == grant.TableID() {
			list.Attached = append(list.Attached, s.describe(p))
		}
	}
	slices.SortFunc(list.Attached, func(a, b Topic) int { return cmp.Compare(a.ID, b.ID) })
	brokers, err := loadBrokers(s.cfg.Meta.Read(ctx))
	for _, broker := range brokers {
		if patterns := broker.patternsOf(grant.TeamID()); len(patterns) > 0 {
			list.Offers = append(list.Offers, Offer{broker.Name, patterns})
		}
	}
	return list, err
}

func (s *Service) describe(p plan) Topic {
	topic := Topic{p.topic.ID, TopicRequest{p.broker.Name, p.topic.Name, p.topic.Domain, p.topic.Start}, p.topic.Paused, Status{}}
	if running, ok := s.consumers.Load(p.topic.ID); ok {
		topic.Status = running.(*consumer).currentStatus()
	} else if !p.allowed {
		topic.Problem = "This table's team may no longer read the topic. An administrator can allow it in the broker's settings."
	}
	return topic
}

// Attach starts to read a topic into a table.
func (s *Service) Attach(ctx context.Context, who access.Principal, table string, req TopicRequest) (Topic, error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Manage, table)
	if err != nil {
		return Topic{}, err
	}
	topic := models.Topic{
		TableID: grant.TableID(), Name: strings.TrimSpace(req.Topic), Domain: strings.TrimSpace(req.Domain), Start: cmp.Or(req.Start, Earliest),
		GroupSeed: fmt.Sprint(s.cfg.Node, "/", grant.TableID()), AttachedAt: s.cfg.Now().UTC(),
	}
	switch {
	case !isName(topic.Name):
		return Topic{}, badTopicName()
	case topic.Start != Earliest && topic.Start != Latest:
		return Topic{}, fault.InField("start", "The start must be %s or %s.", Earliest, Latest)
	case len(topic.Domain) > maxDomainBytes || strings.ContainsFunc(topic.Domain, unicode.IsControl):
		return Topic{}, fault.InField("domain", "A domain is one line of up to %d bytes.", maxDomainBytes)
	}
	err = s.change(ctx, func(tx *gorm.DB) error {
		broker, err := brokerFor(tx, models.Team{ID: grant.TeamID(), Name: grant.TeamName()}, req.Broker, topic.Name)
		if topic.BrokerID = broker.ID; err != nil {
			return err
		}
		var attached int64
		if err := tx.Model(&models.Topic{}).Where("table_id = ?", topic.TableID).Count(&attached).Error; err != nil {
			return err
		} else if attached >= maxTopics {
			return fault.InField("topic", "A table can have up to %d topics.", maxTopics)
		}
		if err := tx.Create(&topic).Error; errors.Is(err, gorm.ErrDuplicatedKey) {
			return &fault.Error{Code: fault.Conflict, Field: "topic", Message: "That topic is attached to this table already."}
		} else if err != nil {
			return err
		}
		return topicEvent(who, grant, "topic.attach", fmt.Sprintf("%s on %s, from the %s", topic.Name, req.Broker, topic.Start)).Record(tx)
	})
	return s.describe(plan{topic: topic, broker: models.Broker{Name: req.Broker}, allowed: true}), err
}

func badTopicName() error {
	return fault.InField("topic", "A topic's name is 1 to %d letters, digits or the signs . _ -", maxTopicBytes)
}

// brokerFor says the same of a broker that the team may not use as of one that does not exist.
func brokerFor(tx *gorm.DB, team models.Team, name, topic string) (models.Broker, error) {
	brokers, err := loadBrokers(tx)
	if err != nil {
		return models.Broker{}, err
	}
	for _, broker := range brokers {
		if patterns := broker.patternsOf(team.ID); broker.Name == name && matchesAny(patterns, topic) {
			return broker.Broker, nil
		} else if broker.Name == name && len(patterns) > 0 {
			return models.Broker{}, fault.InField("topic", "On this broker, team %q may read only %.500s. An administrator can allow more.", team.Name, strings.Join(patterns, ", "))
		}
	}
	return models.Broker{}, fault.InField("broker", "Team %q may use no broker called %.64q. An administrator can register one.", team.Name, name)
}

// SetPaused stops or resumes the reading of a topic. Its messages wait on the broker meanwhile.
func (s *Service) SetPaused(ctx context.Context, who access.Principal, table string, id int64, paused bool) error {
	action := map[bool]string{true: "topic.pause", false: "topic.resume"}[paused]
	return s.changeTopic(ctx, who, table, id, action, func(tx *gorm.DB, topic *models.Topic) error { return tx.Model(topic).Update("paused", paused).Error })
}

// Detach ends the reading of a topic. The broker keeps the position, so attaching it again goes on from there.
func (s *Service) Detach(ctx context.Context, who access.Principal, table string, id int64) error {
	return s.changeTopic(ctx, who, table, id, "topic.detach", func(tx *gorm.DB, topic *models.Topic) error { return tx.Delete(topic).Error })
}

func (s *Service) changeTopic(ctx context.Context, who access.Principal, table string, id int64, action string, fn func(*gorm.DB, *models.Topic) error) error {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Manage, table)
	if err != nil {
		return err
	}
	return s.change(ctx, func(tx *gorm.DB) error {
		var topic models.Topic
		if err := tx.Take(&topic, "table_id = ? AND id = ?", grant.TableID(), id).Error; errors.Is(err, gorm.ErrRecordNotFound) {
			return fault.New(fault.NotFound, "Table %q has no such topic.", table)
		} else if err != nil {
			return err
		}
		return errors.Join(fn(tx, &topic), topicEvent(who, grant, action, topic.Name).Record(tx))
	})
}

func topicEvent(who access.Principal, grant access.Grant, action, detail string) audit.Event {
	return audit.Event{By: who, TeamID: grant.TeamID(), Action: action, Target: grant.TableName(), Detail: detail}
}
