package loggen

import (
	"io"
	"slices"
	"strconv"
	"strings"
)

// Wide writes business events with 200 sparse fields: ten attributes of each of twenty
// subjects. A line is about up to four subjects and has some of their attributes, 20 fields
// on average. The most frequent fields are in a third of the lines, the rarest in 3%.
func Wide(w io.Writer, o Options) error {
	g := newWideLogs(o.Seed)
	subject, service := g.zipf(1.3, 3, len(g.subjects)), g.zipf(1.2, 2, len(g.services))
	var line []byte
	var about []string
	return o.write(w, func(w io.Writer, timestamp string, _ float64) error {
		about = about[:0]
		for range 4 {
			if drawn := g.subjects[subject.Uint64()]; !slices.Contains(about, drawn) {
				about = append(about, drawn)
			}
		}
		name, level, outcome := g.services[service.Uint64()], g.pick(g.levels), g.pick(g.outcomes)
		if g.IntN(100) == 0 {
			level, outcome = "error", g.pick(g.faults)
		}
		line = join(line[:0], `{"timestamp":"`, timestamp, `","level":"`, level, `","service":"`, name,
			`","host":"`, name, "-", strconv.Itoa(g.IntN(8)), `","message":"`, about[0], " ", outcome, `"`)
		for _, subject := range about {
			for _, attribute := range g.attributes {
				if g.IntN(5) < 3 {
					line = g.appendValue(join(line, `,"`, subject, "_", attribute, `":`), attribute)
				}
			}
		}
		_, err := w.Write(append(line, "}\n"...))
		return err
	})
}

type wideLogs struct {
	dice
	subjects, attributes, services, levels, outcomes, faults, states, regions, words []string
}

func newWideLogs(seed uint64) *wideLogs {
	return &wideLogs{
		dice: newDice(seed),
		subjects: strings.Fields(`request customer cart product payment device shipment campaign warehouse
		experiment subscription carrier refund voucher review supplier invoice wishlist dispute giftcard`),
		attributes: strings.Fields(`id owner state region label version count amount latency_ms verified`),
		services:   strings.Fields(`storefront checkout catalog fulfilment billing support marketing ledger`),
		levels:     strings.Fields(`info info info info info info info debug debug warn`),
		outcomes:   strings.Fields(`created updated viewed approved scheduled completed expired cancelled`),
		faults:     []string{"lookup hit a timeout", "was rejected by the validator", "is locked by another writer"},
		states:     strings.Fields(`active active active active active pending pending closed closed suspended`),
		regions:    strings.Fields(`eu-west eu-north us-east us-west ap-south ap-east sa-east af-south`),
		words:      strings.Fields(`amber basic classic deluxe express family global holiday instant junior kiosk loyal mobile night outlet premium`),
	}
}

func (g *wideLogs) appendValue(line []byte, attribute string) []byte {
	switch attribute {
	case "id":
		return join(line, `"`, strconv.FormatUint(g.Uint64()|1<<63, 16), `"`)
	case "owner":
		return join(line, `"acct`, strconv.Itoa(g.IntN(50_000)), `"`)
	case "state":
		return join(line, `"`, g.pick(g.states), `"`)
	case "region":
		return join(line, `"`, g.pick(g.regions), `"`)
	case "label":
		return join(line, `"`, g.pick(g.words), " ", g.pick(g.words), `"`)
	case "version":
		return join(line, `"v`, strconv.Itoa(1+g.IntN(3)), ".", strconv.Itoa(g.IntN(12)), `"`)
	case "count":
		return strconv.AppendInt(line, g.Int64N(100), 10)
	case "amount":
		return strconv.AppendFloat(line, float64(g.IntN(100_000))/100, 'f', -1, 64)
	case "latency_ms":
		return strconv.AppendFloat(line, g.latency(), 'f', -1, 64)
	}
	return strconv.AppendBool(line, g.IntN(4) > 0)
}

func join(line []byte, pieces ...string) []byte {
	for _, piece := range pieces {
		line = append(line, piece...)
	}
	return line
}
