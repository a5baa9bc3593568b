package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Broker is a registered cluster, as administrators see it.
type Broker struct {
	Name string `json:"name"`
	Settings
	// Tables are those that read from it.
	Tables []string `json:"tables"`
}

// Brokers lists them all.
func (s *Service) Brokers(ctx context.Context, who access.Principal) ([]Broker, error) {
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return nil, err
	}
	all, err := loadBrokers(s.cfg.Meta.Read(ctx))
	if err != nil {
		return nil, err
	}
	brokers := make([]Broker, len(all))
	for i, b := range all {
		brokers[i] = Broker{Name: b.Name, Settings: Settings{b.Addresses, b.SASL, b.Username, b.TLS, b.CA, b.ClientCertificate, b.GroupPrefix, map[string][]string{}}}
		for _, right := range b.rights {
			brokers[i].Teams[right.Team] = append(brokers[i].Teams[right.Team], right.Topics...)
		}
		if brokers[i].Tables, err = tablesOf(s.cfg.Meta.Read(ctx), b.ID); err != nil {
			return nil, err
		}
	}
	return brokers, nil
}

func tablesOf(db *gorm.DB, brokerID int64) ([]string, error) {
	tables := []string{}
	err := db.Raw("SELECT name FROM tables WHERE dropped_at IS NULL AND id IN (SELECT table_id FROM topics WHERE broker_id = ?) ORDER BY name", brokerID).
		Scan(&tables).Error
	return tables, err
}

// Broker returns one.
func (s *Service) Broker(ctx context.Context, who access.Principal, name string) (Broker, error) {
	brokers, err := s.Brokers(ctx, who)
	if err != nil {
		return Broker{}, err
	}
	if at := slices.IndexFunc(brokers, func(b Broker) bool { return b.Name == name }); at >= 0 {
		return brokers[at], nil
	}
	return Broker{}, noBroker(name)
}

func noBroker(name string) error { return fault.New(fault.NotFound, "There is no broker %.64q.", name) }

func findBroker(db *gorm.DB, name string) (broker models.Broker, err error) {
	if err = db.Take(&broker, "name = ?", name).Error; errors.Is(err, gorm.ErrRecordNotFound) {
		return models.Broker{Name: name}, noBroker(name)
	}
	return broker, err
}

// PutBroker registers a broker or replaces its settings, and reports whether it is new.
func (s *Service) PutBroker(ctx context.Context, who access.Principal, name string, req BrokerRequest) (created bool, err error) {
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return false, err
	}
	err = s.change(ctx, func(tx *gorm.DB) error {
		before, err := findBroker(tx, name)
		if created = fault.Is(err, fault.NotFound); err != nil && !created {
			return err
		}
		broker, err := req.record(before, s.cfg.Secrets)
		if err != nil {
			return err
		}
		if tables, err := tablesOf(tx, before.ID); err != nil {
			return err
		} else if len(tables) > 0 && broker.GroupPrefix != before.GroupPrefix {
			return fault.InField("group_prefix", "The prefix cannot change while topics are attached, as they would be read again from their start.")
		}
		if err := tx.Save(&broker).Error; err != nil {
			return err
		}
		if err := saveRights(tx, broker.ID, req.Teams); err != nil {
			return err
		}
		detail := fmt.Sprintf("addresses %v, SASL %q, user %q, TLS %t, teams %v", broker.Addresses, broker.SASL, broker.Username, broker.TLS, req.Teams)
		return audit.Event{By: who, Action: map[bool]string{true: "broker.create", false: "broker.update"}[created], Target: name, Detail: detail}.Record(tx)
	})
	return created, err
}

// change has the consumers follow at once.
func (s *Service) change(ctx context.Context, fn func(tx *gorm.DB) error) error {
	err := s.cfg.Meta.Change(ctx, fn)
	if err == nil {
		s.reconcile(ctx)
	}
	return err
}

// DeleteBroker forgets a broker that no table reads from.
func (s *Service) DeleteBroker(ctx context.Context, who access.Principal, name string) error {
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return err
	}
	return s.change(ctx, func(tx *gorm.DB) error {
		broker, err := findBroker(tx, name)
		if err != nil {
			return err
		}
		if tables, err := tablesOf(tx, broker.ID); err != nil {
			return err
		} else if len(tables) > 0 {
			return fault.New(fault.Conflict, "Table %q still reads from broker %q. Detach its topics first.", tables[0], name)
		}
		var fed models.Lookup
		if err := tx.Limit(1).Find(&fed, "broker = ?", name).Error; err != nil {
			return err
		} else if fed.ID != 0 {
			return fault.New(fault.Conflict, "Lookup table %q still reads from broker %q. Remove its topic first.", fed.Name, name)
		}
		return errors.Join(tx.Delete(&models.Topic{}, "broker_id = ?", broker.ID).Error, // those of dropped tables
			tx.Delete(&broker).Error, audit.Event{By: who, Action: "broker.delete", Target: name}.Record(tx))
	})
}

// Check is the outcome of trying a broker.
type Check struct {
	OK bool `json:"ok"`
	// Nodes and Topics count what the account can see.
	Nodes  int `json:"nodes"`
	Topics int `json:"topics"`
	// Problem is advice, and Detail the client's own words.
	Problem string `json:"problem,omitempty"`
	Detail  string `json:"detail,omitempty"`
}

// CheckBroker signs in to a broker, and asks what it has.
func (s *Service) CheckBroker(ctx context.Context, who access.Principal, name string) (Check, error) {
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return Check{}, err
	}
	broker, err := findBroker(s.cfg.Meta.Read(ctx), name)
	if err != nil {
		return Check{}, err
	}
	client, err := connect(broker, s.cfg.Secrets, kgo.RequestRetries(0))
	if err != nil {
		return Check{}, err
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	cluster, err := kadm.NewClient(client).Metadata(ctx)
	if err != nil {
		return Check{Problem: explain(err), Detail: err.Error()}, nil //nolint:nilerr // the failure is the answer
	}
	cluster.Topics.FilterInternal()
	return Check{OK: true, Nodes: len(cluster.Brokers), Topics: len(cluster.Topics)}, nil
}
