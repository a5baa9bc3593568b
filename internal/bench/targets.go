package bench

import "fmt"

// targets are the ratios to the peer that Logbay aims for on one shape. Zero is no target.
type targets struct {
	day, ingest, hour, aggregation, users, disk float64
	everyClass                                  bool
}

func (d dataset) targets() targets {
	if d.Shape == "services" {
		return targets{day: 3, ingest: 2, hour: 2, aggregation: 3, users: 2, disk: 0.8, everyClass: true}
	}
	return targets{day: 1, ingest: 1, hour: 1}
}

func bound(side string, ratio float64) string {
	if ratio == 0 {
		return ""
	}
	return fmt.Sprintf("%s %gx", side, ratio)
}

// addTarget adds a row to the report's last table. With nothing wanted, it only gives the figure.
func (r *report) addTarget(measure, wanted, reached string, met bool) {
	verdict := "**no**"
	if wanted == "" {
		verdict = ""
	} else if met {
		verdict = "yes"
	}
	r.targets = append(r.targets, cells(measure, wanted, reached, verdict))
}

// ratioTarget is for a ratio to the peer, so there is none without one.
func (r *report) ratioTarget(measure string, reached, least float64) {
	if r.peerVersion != "" {
		r.addTarget(measure, bound("at least", least), ratio(reached, 1), reached >= least)
	}
}

func (r *report) writeTargets() {
	if len(r.targets) > 0 {
		r.writeTable("Targets", append([]row{cells("measure", "target", "reached", "met")}, r.targets...))
	}
}
