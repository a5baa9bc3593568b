package alerting

import (
	"reflect"

	"github.com/logbay/logbay/models"
)

// Brief returns a definition without the keys that have their defaults.
func Brief(d models.AlertDefinition) models.AlertDefinition {
	whole := Complete(d)
	d = whole
	for _, key := range []*string{&d.CompareTo, &d.Metric, &d.Every, &d.Window, &d.Op, &d.NoData, &d.ForgetAfter, &d.Lateness, &d.Delay, &d.Severity} {
		given := *key
		if *key = ""; !reflect.DeepEqual(Complete(d), whole) {
			*key = given
		}
	}
	if d.Time == byArrival {
		d.Time = ""
	}
	switch d.Kind {
	case Threshold:
		d.Kind = ""
	case Absence:
		d.Threshold = nil
	}
	return d
}
