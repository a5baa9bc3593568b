package contrast

import (
	"slices"

	"github.com/logbay/logbay/internal/record"
)

const outside, inside = 0, 1

// timeSlices is the number of parts in which the lines outside show how much a field varies anyway.
const timeSlices = 32

type comparison struct {
	lines  []Line
	traits []*Trait
	groups []*group
	needed float64
	// total is the weight of all lines inside.
	total float64
	// units holds, for each side, the weight of a typical line that is not an error and of one that is.
	// A sample draws the two at different rates.
	units [2][2]float64
	// clumping is, for each field, how many lines count as one observation.
	clumping map[string]float64
}

// group is the lines that shares are taken of: those of one level, or all, less those that findings have covered.
type group struct {
	level  string
	holds  []bool
	weight [2]float64
}

func (l Line) side() int { return index(l.Inside) }

func (l Line) stratum() int { return index(l.Level == "error" || l.Level == "fatal") }

func index(second bool) int {
	if second {
		return 1
	}
	return 0
}

func newComparison(lines []Line, traits []*Trait, byLevel bool) *comparison {
	c := &comparison{lines: lines, traits: traits}
	all := c.newGroup("")
	c.groups, c.total = []*group{all}, all.weight[inside]
	for _, level := range []string{"warn", "error", "fatal"} {
		if g := c.newGroup(level); byLevel && g.weight[inside] > 0 && g.weight[outside] > 0 && g.weight != all.weight {
			c.groups = append(c.groups, g)
		}
	}
	c.needed = evidenceNeeded(len(traits) * len(c.groups))
	var sums [2][2]float64
	for _, line := range lines {
		sums[line.side()][line.stratum()] += line.Weight
		c.units[line.side()][line.stratum()] += line.Weight * line.Weight
	}
	for side := range c.units {
		for stratum := range c.units[side] {
			c.units[side][stratum] = max(1, c.units[side][stratum]/max(1, sums[side][stratum]))
		}
	}
	c.measureClumping(index(sums[outside][1] > sums[outside][0]))
	return c
}

func (c *comparison) newGroup(level string) *group {
	g := &group{level: level, holds: make([]bool, len(c.lines))}
	for i, line := range c.lines {
		if g.holds[i] = level == "" || line.Level == level; g.holds[i] {
			g.weight[line.side()] += line.Weight
		}
	}
	return g
}

// measureClumping compares neighbouring slices of time. The lines of one request come together, so
// twenty of them inside and none outside are one event, not twenty. A lasting step hardly counts.
func (c *comparison) measureClumping(stratum int) {
	slice, count := slices.Repeat([]int{-1}, len(c.lines)), 0
	for i, line := range c.lines {
		if !line.Inside && line.stratum() == stratum {
			slice[i] = count
			count++
		}
	}
	seen, expected := map[string]float64{}, map[string]float64{}
	for _, trait := range c.traits {
		var counts [timeSlices]float64
		var sum float64
		for _, i := range trait.Lines {
			if slice[i] >= 0 {
				counts[slice[i]*timeSlices/count]++
				sum++
			}
		}
		for i := 1; i < timeSlices; i++ {
			seen[trait.Field] += (counts[i] - counts[i-1]) * (counts[i] - counts[i-1]) / (2 * (timeSlices - 1))
		}
		expected[trait.Field] += sum / timeSlices * (1 - sum/float64(max(count, 1)))
	}
	c.clumping = map[string]float64{}
	for field := range seen {
		c.clumping[field] = max(1, seen[field]/max(expected[field], 1))
	}
}

// measure gives no evidence for a change too small to matter.
func (c *comparison) measure(trait *Trait, g *group) (Finding, float64) {
	var weight [2]float64
	var occurs [2]bool
	for _, i := range trait.Lines {
		if line := c.lines[i]; g.holds[i] {
			weight[line.side()] += line.Weight
			occurs[line.stratum()] = true
		}
	}
	if min(g.weight[inside], g.weight[outside]) < 0.5 || !occurs[0] && !occurs[1] {
		return Finding{}, 0
	}
	var shares [2]Share
	for side := range shares {
		unit := max(c.units[side][0]*float64(index(occurs[0])), c.units[side][1]*float64(index(occurs[1])))
		shares[side] = Share{min(1, weight[side]/g.weight[side]), g.weight[side] / unit / c.clumping[trait.Field]}
	}
	in, out := shares[inside].smoothed(), shares[outside].smoothed()
	finding := Finding{
		Trait: trait, Among: g.level, Inside: shares[inside].Of, Outside: shares[outside].Of,
		Score: g.weight[inside] / c.total * divergence(shares[inside].Of, out),
	}
	if odds := in * (1 - out) / (out * (1 - in)); 1/leastOddsDown < odds && odds < leastOddsUp {
		return finding, 0
	}
	return finding, Evidence(shares[inside], shares[outside])
}

// smoothed keeps a share away from 0 and 1, which a sample cannot show it to be.
func (s Share) smoothed() float64 { return min(max(s.Of, 1/(2*s.Lines+2)), 1-1/(2*s.Lines+2)) }

// cover takes a finding's lines out of the groups. A level stays in its own group, which is there to look inside it.
func (c *comparison) cover(finding Finding) {
	for _, g := range c.groups {
		if finding.Field == record.Level && g.level != "" {
			continue
		}
		for _, i := range finding.Lines {
			if line := c.lines[i]; g.holds[i] && (finding.Among == "" || line.Level == finding.Among) {
				g.holds[i] = false
				g.weight[line.side()] -= line.Weight
			}
		}
	}
}
