// Package loggen writes made-up logs as JSON Lines, oldest first. The same Options always
// give the same bytes, so that a benchmark can be repeated anywhere.
package loggen

import (
	"bufio"
	"io"
	"math/rand/v2"
	"strings"
	"time"
)

// Options says how much to write. The lines are spread evenly over the Span before End.
type Options struct {
	Lines int
	Seed  uint64
	Span  time.Duration
	End   time.Time
}

// TimeOf is the time of the line with that number, from 0. The line has it to the millisecond.
func (o Options) TimeOf(line int) time.Time {
	return o.End.Add(-time.Duration(float64(o.Span) * (1 - float64(line)/float64(o.Lines)))).UTC()
}

// write calls line for each line, with its time and the share of lines before it.
func (o Options) write(w io.Writer, line func(w io.Writer, timestamp string, progress float64) error) error {
	out := bufio.NewWriterSize(w, 1<<20)
	for i := range o.Lines {
		if err := line(out, o.TimeOf(i).Format("2006-01-02T15:04:05.000Z"), float64(i)/float64(o.Lines)); err != nil {
			return err
		}
	}
	return out.Flush()
}

// dice is a shape's one source of chance. The order of its draws is part of the output.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) pick(from []string) string { return from[d.IntN(len(from))] }

// zipf draws from 0 to n-1, the low numbers far more often.
func (d dice) zipf(skew, offset float64, n int) *rand.Zipf {
	return rand.NewZipf(d.Rand, skew, offset, uint64(n-1))
}

// latency is a long-tailed number of milliseconds, to one decimal place.
func (d dice) latency() float64 { return float64(int(d.ExpFloat64()*d.ExpFloat64()*600)) / 10 }

// fill replaces each {kind} in the template with a value of that kind.
func fill(template string, value func(kind string) string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(template, "{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		var kind string
		kind, template, _ = strings.Cut(rest, "}")
		out.WriteString(value(kind))
	}
}
