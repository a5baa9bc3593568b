package loggen

import (
	"bytes"
	"io"
	"math/rand/v2"
	"time"
)

// idLength is the least length of a run of hexadecimal digits that counts as an id.
const idLength = 8

// Replay gives any number of lines for a small part of the work of making them. It repeats a stock of a shape's lines,
// with new times, and with the digits of every id exchanged in another way at each repeat.
type Replay struct {
	Options
	stock []byte
	lines []stockLine
}

type stockLine struct {
	start, end int
	// ids are the starts and ends of the ids in the line, but for their first digits, which must not become 0.
	ids [][2]int32
}

// NewReplay makes a stock of so many lines.
func NewReplay(shape func(io.Writer, Options) error, o Options, stockLines int) (*Replay, error) {
	var stock bytes.Buffer
	if err := shape(&stock, Options{Lines: stockLines, Seed: o.Seed, Span: o.Span, End: o.End}); err != nil {
		return nil, err
	}
	r := &Replay{Options: o, stock: stock.Bytes()}
	start := 0
	for line := range bytes.Lines(r.stock) {
		r.lines = append(r.lines, stockLine{start, start + len(line), findIDs(line)})
		start += len(line)
	}
	return r, nil
}

func findIDs(line []byte) (ids [][2]int32) {
	start := 0
	for i, c := range line {
		if '0' <= c && c <= '9' || 'a' <= c && c <= 'f' {
			continue
		}
		if i-start >= idLength {
			ids = append(ids, [2]int32{int32(start + 1), int32(i)})
		}
		start = i + 1
	}
	return ids
}

// Append adds the lines with the numbers [from, to) to out. It may be called from several goroutines.
func (r *Replay) Append(out []byte, from, to int) []byte {
	const timeOffset = len(`{"timestamp":"`)
	var exchange [256]byte
	var second []byte
	var secondAt int64
	for n := from; n < to; n++ {
		if n == from || n%len(r.lines) == 0 {
			exchange = r.exchange(n / len(r.lines))
		}
		source := r.lines[n%len(r.lines)]
		out = append(out, r.stock[source.start:source.end]...)
		line := out[len(out)-(source.end-source.start):]
		for _, id := range source.ids {
			for i := id[0]; i < id[1]; i++ {
				line[i] = exchange[line[i]]
			}
		}
		at := r.TimeOf(n)
		if second == nil || at.Unix() != secondAt {
			second, secondAt = at.AppendFormat(second[:0], "2006-01-02T15:04:05."), at.Unix()
		}
		fraction, millisecond := line[timeOffset+copy(line[timeOffset:], second):], at.Nanosecond()/int(time.Millisecond)
		fraction[0], fraction[1], fraction[2] = byte('0'+millisecond/100), byte('0'+millisecond/10%10), byte('0'+millisecond%10)
	}
	return out
}

// exchange maps each digit to another, and leaves other bytes as they are.
func (r *Replay) exchange(repeat int) (table [256]byte) {
	for c := range table {
		table[c] = byte(c)
	}
	for digit, other := range rand.New(rand.NewPCG(r.Seed, uint64(repeat))).Perm(10) {
		table['0'+digit] = byte('0' + other)
	}
	return table
}
