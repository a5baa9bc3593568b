package views

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/kafka"
	"github.com/logbay/logbay/internal/tables"
)

// BrokersURL is the address of the administrators' page of Kafka brokers.
const BrokersURL = "/brokers"

// TopicsURL is the address of a table's Kafka topics.
func TopicsURL(table string) string { return TableURL(table) + "/kafka" }

// TableTopics is the page of a table's Kafka topics.
type TableTopics struct {
	Table  tables.Table
	Topics kafka.Topics
	Form   Form
}

func (v TableTopics) action(topic kafka.Topic, verb string) string {
	return TopicsURL(v.Table.Name) + "/" + strconv.FormatInt(topic.ID, 10) + "/" + verb
}

// Brokers is the page of all Kafka brokers.
type Brokers struct {
	All []kafka.Broker
	// Editing names the broker that the form is for, if that is not a new one.
	Editing string
	Form    Form
	// Checked names the broker that has just been tried.
	Checked string
	Check   kafka.Check
}

func (v Brokers) edited() (kafka.Broker, bool) {
	if at := slices.IndexFunc(v.All, func(b kafka.Broker) bool { return b.Name == v.Editing }); at >= 0 {
		return v.All[at], true
	}
	return kafka.Broker{}, false
}

func (v Brokers) address() string {
	if v.Editing == "" {
		return BrokersURL
	}
	return editBrokerURL(v.Editing)
}

// form never sends a private key back.
func (v Brokers) form() Form {
	form := Form{Values: maps.Clone(v.Form.Values), Error: v.Form.Error}
	form.Values.Del("client_key")
	return form
}

func editBrokerURL(name string) string { return BrokersURL + "?edit=" + url.QueryEscape(name) }

func brokerAction(name, verb string) string {
	return BrokersURL + "/" + url.PathEscape(name) + "/" + verb
}

// rightLines writes a broker's rights as its form takes them.
func rightLines(broker kafka.Broker) (lines []string) {
	for _, team := range slices.Sorted(maps.Keys(broker.Teams)) {
		lines = append(lines, team+": "+strings.Join(broker.Teams[team], ", "))
	}
	return lines
}
