package record

import (
	"strings"
	"time"
)

// parseCalendar reads a date, then a time of day and a zone if there are any. It is written
// by hand because trying layouts in turn allocates an error for each miss, on every line.
func parseCalendar(text string, zone *time.Location) (time.Time, bool) {
	c := cursor{rest: text}
	year, month, day := c.date()
	var hour, minute, second, nanos int
	if c.skipAny("Tt:_, ") {
		c.skipAny(" ")
		hour, minute, second, nanos = c.clock()
	}
	offset, hasOffset := c.zone()
	lastDay := 28
	if day > lastDay {
		lastDay = time.Date(year, time.Month(month)+1, 0, 0, 0, 0, 0, time.UTC).Day()
	}
	if c.failed || month < 1 || month > 12 || day < 1 || day > lastDay || hour > 23 || minute > 59 || second > 60 {
		return time.Time{}, false
	}
	wall := time.Date(year, time.Month(month), day, hour, minute, second-offset, nanos, time.UTC)
	if hasOffset {
		return wall, true
	}
	return InstantOf(wall, zone), true
}

// cursor consumes text from the left, and remembers whether any step failed.
type cursor struct {
	rest   string
	failed bool
}

func (c *cursor) date() (year, month, day int) {
	if skipDigits(c.rest, 0) == 0 && c.name("sunday monday tuesday wednesday thursday friday saturday") > 0 {
		c.skip(',')
		c.skip(' ')
	}
	switch skipDigits(c.rest, 0) {
	case 4: // 2027-01-04
		year = c.number(4, 4)
		c.need("-/.")
		month = c.month()
		c.need("-/.")
		return year, month, c.number(1, 2)
	case 8: // 20270104T100000Z; the digits alone could be any number
		year, month, day = c.number(4, 4), c.number(2, 2), c.number(2, 2)
		c.failed = c.failed || c.rest == ""
		return year, month, day
	case 0: // Jan 4, 2027
		month = c.month()
		c.need(" ")
		day = c.number(1, 2)
		c.skip(',')
		c.need(" ")
		return c.number(4, 4), month, day
	}
	return c.dateWithYearLast()
}

// dateWithYearLast reads 04/Jan/2027 and 04.01.2027. With slashes or dashes, countries differ
// on whether the day comes first, so 25/12/2027 is read and 01/02/2027 is not.
func (c *cursor) dateWithYearLast() (year, month, day int) {
	day = c.number(1, 2)
	dotted := strings.HasPrefix(c.rest, ".")
	c.need("-/. ")
	eitherOrder := !dotted && skipDigits(c.rest, 0) > 0
	month = c.month()
	c.need("-/. ")
	if eitherOrder && month > 12 {
		day, month = month, day
	} else if eitherOrder && day <= 12 && day != month {
		c.failed = true
	}
	return c.number(4, 4), month, day
}

func (c *cursor) month() int {
	if skipDigits(c.rest, 0) > 0 {
		return c.number(1, 2)
	}
	return c.name("january february march april may june july august september october november december")
}

func (c *cursor) clock() (hour, minute, second, nanos int) {
	hour = c.number(1, 2)
	colons := c.skip(':')
	minute = c.number(2, 2)
	if colons && c.skip(':') || !colons && skipDigits(c.rest, 0) > 0 {
		second = c.number(2, 2)
		if c.skipAny(".,") {
			end := skipDigits(c.rest, 0)
			nanos, c.rest, c.failed = billionths(c.rest[:end]), c.rest[end:], c.failed || end == 0
		}
	}
	if half := strings.TrimPrefix(c.rest, " "); len(half) >= 2 && hour >= 1 && hour <= 12 {
		if strings.EqualFold(half[:2], "AM") {
			hour, c.rest = hour%12, half[2:]
		} else if strings.EqualFold(half[:2], "PM") {
			hour, c.rest = hour%12+12, half[2:]
		}
	}
	return hour, minute, second, nanos
}

// zone consumes all that is left. An abbreviation alone fails: CST names three zones.
func (c *cursor) zone() (offset int, found bool) {
	c.skip(' ')
	if c.rest == "" || isUTC(c.rest) {
		return 0, c.rest != ""
	}
	offset, rest, ok := cutOffset(strings.TrimPrefix(strings.TrimPrefix(c.rest, "GMT"), "UTC"))
	// Go, JavaScript and Java follow the offset with the zone's name, which adds nothing.
	c.failed = c.failed || !ok || rest != "" && rest[0] != ' ' && rest[0] != '['
	return offset, true
}

// name consumes one of the space-separated names, whole or as its first three letters, and
// returns its 1-based place, or 0.
func (c *cursor) name(names string) int {
	place := 0
	for name := range strings.SplitSeq(names, " ") {
		place++
		for _, length := range [...]int{len(name), 3} {
			if len(c.rest) >= length && strings.EqualFold(c.rest[:length], name[:length]) {
				c.rest = c.rest[length:]
				return place
			}
		}
	}
	return 0
}

func (c *cursor) number(fewest, most int) int {
	n, i := 0, 0
	for ; i < most && i < len(c.rest) && '0' <= c.rest[i] && c.rest[i] <= '9'; i++ {
		n = n*10 + int(c.rest[i]-'0')
	}
	c.rest, c.failed = c.rest[i:], c.failed || i < fewest
	return n
}

func (c *cursor) skip(b byte) bool {
	if c.rest == "" || c.rest[0] != b {
		return false
	}
	c.rest = c.rest[1:]
	return true
}

func (c *cursor) skipAny(set string) bool {
	for i := range len(set) {
		if c.skip(set[i]) {
			return true
		}
	}
	return false
}

func (c *cursor) need(set string) { c.failed = !c.skipAny(set) || c.failed }
