package alerting

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	nameLabel = "alertname"
	// problemLabel marks the alert that says that a rule cannot be evaluated.
	problemLabel = "logbay_problem"

	maxByFields   = 5
	maxLabels     = 20
	maxLabelBytes = 256
)

// labelName is a field's name as Prometheus takes it: http.status becomes http_status.
func labelName(field string) string {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, field)
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

// fieldLabel is the label that holds a group's field. That of a field named alertname gives way to the rule's name.
func fieldLabel(field string) string {
	if name := labelName(field); name != nameLabel {
		return name
	}
	return "field_" + nameLabel
}

func checkLabels(d models.AlertDefinition) error {
	if len(d.By) > maxByFields {
		return fault.InField("by", "Group by at most %d fields.", maxByFields)
	}
	if len(d.Labels) > maxLabels {
		return fault.InField("labels", "A rule has at most %d labels.", maxLabels)
	}
	fieldOf := map[string]string{}
	for _, field := range d.By {
		if len(field) > maxLabelBytes {
			return fault.InField("by", "The name %.40q… is over %d bytes.", field, maxLabelBytes)
		}
		if other, taken := fieldOf[fieldLabel(field)]; taken {
			return fault.InField("by", "The fields %q and %q would both be the label %s. Group by one of them.", other, field, fieldLabel(field))
		}
		fieldOf[fieldLabel(field)] = field
	}
	for _, name := range slices.Sorted(maps.Keys(d.Labels)) {
		switch _, grouped := fieldOf[name]; {
		case name != labelName(name) || len(name) > maxLabelBytes:
			return fault.InField("labels", "%.40q cannot name a label. Use letters, digits and _, and start with a letter.", name)
		case grouped || slices.Contains([]string{nameLabel, "severity", problemLabel}, name):
			return fault.InField("labels", "Logbay sets the label %s itself, from the rule's name, severity or groups. Choose another name.", name)
		case d.Labels[name] == "" || len(d.Labels[name]) > maxLabelBytes:
			return fault.InField("labels", "Give the label %s a value of 1 to %d bytes.", name, maxLabelBytes)
		}
	}
	return nil
}

// labels are those of one of the rule's groups. An empty value is no label, as in Prometheus.
func (p *plan) labels(by []string) map[string]string {
	labels := map[string]string{nameLabel: p.rule.Name, "team": p.rule.Team.Name, "severity": p.Severity}
	maps.Copy(labels, p.Labels)
	for i, value := range by {
		if labels[fieldLabel(p.By[i])] = value; value == "" {
			delete(labels, fieldLabel(p.By[i]))
		}
	}
	return labels
}

// fingerprint names a group among those of all rules.
func (p *plan) fingerprint(by []string) string {
	text := strconv.AppendInt(make([]byte, 0, 128), p.rule.ID, 10)
	for _, value := range by {
		text = append(strconv.AppendInt(append(text, ' '), int64(len(value)), 10), ':')
		text = append(text, value...)
	}
	return fmt.Sprintf("%016x", xxhash.Sum64(text))
}

// problemPrint is the fingerprint of the alert that says that the rule fails. No group has so many fields.
func (p *plan) problemPrint() string { return p.fingerprint(make([]string, maxByFields+1)) }
