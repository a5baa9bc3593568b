package kafka

import (
	"maps"
	"path"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	// everyTeam stands for all teams in a broker's rights.
	everyTeam     = "*"
	maxPatterns   = 5000
	maxTopicBytes = 249
)

// registered is a broker with its rights.
type registered struct {
	models.Broker
	rights []namedRight
}

type namedRight struct {
	models.BrokerRight
	Team string
}

func loadBrokers(db *gorm.DB) ([]registered, error) {
	var brokers []models.Broker
	if err := db.Order("name").Find(&brokers).Error; err != nil {
		return nil, err
	}
	var rights []namedRight
	err := db.Raw("SELECT broker_rights.*, coalesce(name, ?) AS team FROM broker_rights LEFT JOIN teams ON teams.id = team_id", everyTeam).Scan(&rights).Error
	all := make([]registered, len(brokers))
	for i, broker := range brokers {
		all[i].Broker = broker
		for _, right := range rights {
			if right.BrokerID == broker.ID {
				all[i].rights = append(all[i].rights, right)
			}
		}
	}
	return all, err
}

func (b registered) patternsOf(teamID int64) (patterns []string) {
	for _, right := range b.rights {
		if right.TeamID == nil || *right.TeamID == teamID {
			patterns = append(patterns, right.Topics...)
		}
	}
	return patterns
}

// matchesAny lets no wildcard reach Kafka's own topics, such as __consumer_offsets.
func matchesAny(patterns []string, topic string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, topic) // a pattern has been checked, and holds no sign but *
		return matches && (pattern == topic || !strings.HasPrefix(topic, "__"))
	})
}

// isName reports whether Kafka takes text as the name of a topic.
func isName(text string) bool {
	const legal = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	return strings.Trim(text, ".") != "" && len(text) <= maxTopicBytes && strings.Trim(text, legal) == ""
}

func saveRights(tx *gorm.DB, brokerID int64, teams map[string][]string) error {
	if err := tx.Delete(&models.BrokerRight{}, "broker_id = ?", brokerID).Error; err != nil {
		return err
	}
	count := 0
	for _, team := range slices.Sorted(maps.Keys(teams)) {
		right := models.BrokerRight{BrokerID: brokerID, Topics: teams[team]}
		if count += len(right.Topics); len(right.Topics) == 0 || count > maxPatterns {
			return fault.InField("teams", "Give team %.64q at least one topic, and all teams at most %d.", team, maxPatterns)
		}
		for _, pattern := range right.Topics {
			if !isName(strings.ReplaceAll(pattern, "*", "x")) {
				return fault.InField("teams", "%.64q is no topic. Use letters, digits, the signs . _ - and * for any text.", pattern)
			}
		}
		if team != everyTeam {
			var ids []int64
			if err := tx.Raw("SELECT id FROM teams WHERE lower(name) = lower(?)", team).Scan(&ids).Error; err != nil {
				return err
			}
			if len(ids) == 0 {
				return fault.InField("teams", "There is no team %.64q. Name one that exists, or * for every team.", team)
			}
			right.TeamID = &ids[0]
		}
		if err := tx.Create(&right).Error; err != nil {
			return err
		}
	}
	return nil
}
