package contrast_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/contrast"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

type request struct {
	domain, level, zone, tags string
	status, latency           float64
}

// compare makes 5,000 lines in runs that share a trace, of which a tenth are inside, and returns the findings' searches.
func compare(seed uint64, disturb func(*request, *rand.Rand)) (found []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	number := func(n float64) record.Value { return record.Value{Kind: record.Number, Number: n} }
	var lines []contrast.Line
	var trace string
	for i := range 5000 {
		if i == 0 || random.IntN(10) == 0 {
			trace = fmt.Sprint("t", i)
		}
		r := request{fmt.Sprint("app", random.IntN(5)), "info", fmt.Sprint("zone", random.IntN(3)), `["web"]`, 200, 40 * random.ExpFloat64()}
		if random.IntN(25) == 0 {
			r.level = "error"
		}
		inside := i >= 2000 && i < 2500
		if inside {
			disturb(&r, random)
		}
		row := &record.Row{Record: record.Record{Domain: r.domain, Level: r.level, Host: fmt.Sprint(r.domain, "-", random.IntN(2)), Fields: []record.Field{
			{Name: "service", Value: record.Text(r.domain)}, {Name: "zone", Value: record.Text(r.zone)}, {Name: "trace", Value: record.Text(trace)},
			{Name: "status", Value: number(r.status)}, {Name: "latency", Value: number(r.latency)}, {Name: "sequence", Value: number(float64(i))},
			{Name: "tags", Value: record.Value{Kind: record.Array, Text: r.tags}},
		}}}
		lines = append(lines, contrast.Line{Row: row, Weight: 1, Inside: inside})
	}
	for _, finding := range contrast.Compare(lines, contrast.FieldTraits(lines), true, 10) {
		found = append(found, map[bool]string{true: "+", false: "-"}[finding.Rose()]+syntax.Print(finding.Test())+" "+finding.Among)
	}
	return found
}

func TestWhatWasDisturbedIsFoundAndNothingElse(t *testing.T) {
	for name, tc := range map[string]struct {
		disturb func(*request, *rand.Rand)
		want    string
	}{
		"one service floods, and its copy and hosts are not listed": {func(r *request, random *rand.Rand) {
			if random.IntN(2) == 0 {
				r.domain = "app3"
			}
		}, `^\[\+domain=app3 \]$`},
		"one service fails": {func(r *request, _ *rand.Rand) {
			if r.domain == "app1" {
				r.level = "error"
			}
		}, `^\[\+(level=error  \+domain=app1 error|domain=app1 error \+level=error )\]$`},
		"a service falls silent": {func(r *request, random *rand.Rand) { r.domain = fmt.Sprint("app", random.IntN(4)) }, `^\[-domain=app4 \]$`},
		"all is slow":            {func(r *request, _ *rand.Rand) { r.latency += 300 }, `^\[\+latency>=[123]\d0 \]$`},
		"an element":             {func(r *request, _ *rand.Rand) { r.tags = `["web","canary"]` }, `^\[\+tags=canary \]$`},
		"two causes": {func(r *request, random *rand.Rand) {
			if random.IntN(3) == 0 {
				r.status = 503
			} else if random.IntN(3) == 0 {
				r.zone = "backup"
			}
		}, `^\[\+status=503  \+zone=backup \]$`},
	} {
		t.Run(name, func(t *testing.T) { assert.Regexp(t, tc.want, fmt.Sprint(compare(1, tc.disturb))) })
	}
}

func TestChanceTracesAndCountersDoNotStandOut(t *testing.T) {
	for seed := range uint64(30) {
		assert.Empty(t, compare(seed, func(*request, *rand.Rand) {}), "seed %d", seed)
	}
}

func TestASpikeMustRiseAboveTheUsualUnevenness(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	bars := make([]contrast.Bar, 60)
	for i := range bars {
		bars[i] = contrast.Bar{Events: 10_000 + 1500*random.NormFloat64(), Exposure: 1}
	}
	_, found := contrast.FindSpike(bars)
	assert.False(t, found)

	bars[20].Events, bars[21].Events = 30_000, 25_000
	spike, found := contrast.FindSpike(bars)
	assert.True(t, found)
	assert.Equal(t, [2]int{20, 21}, [2]int{spike.First, spike.Last})

	quiet := slices.Repeat([]contrast.Bar{{Exposure: 1}}, 60)
	quiet[59].Events = 8
	spike, found = contrast.FindSpike(quiet)
	assert.True(t, found)
	assert.Equal(t, [2]int{59, 59}, [2]int{spike.First, spike.Last})
}
