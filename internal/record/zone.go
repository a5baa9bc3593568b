package record

import (
	"strings"
	"time"
	_ "time/tzdata" // containers and Windows often have no zone database

	"github.com/logbay/logbay/internal/fault"
)

// ParseZone reads an IANA name or an offset such as +05:45. An empty name is UTC.
func ParseZone(name string) (*time.Location, error) {
	// A + that was not escaped in a URL arrives as a space.
	if len(name) > 1 && name[0] == ' ' && skipDigits(name, 1) > 1 {
		name = "+" + name[1:]
	}
	name = strings.TrimSpace(name)
	if name == "" || isUTC(name) {
		return time.UTC, nil
	}
	if seconds, rest, ok := cutOffset(name); ok && rest == "" {
		return time.FixedZone(name, seconds), nil
	}
	// "Local" would be the server's zone, which the caller knows nothing of.
	if zone, err := time.LoadLocation(name); err == nil && name != "Local" {
		return zone, nil
	}
	return nil, fault.InField("tz",
		"The time zone %.64q is not known. Use a name such as Europe/Berlin, or an offset such as +05:45.", name)
}

func isUTC(name string) bool {
	return name == "Z" || name == "z" || strings.EqualFold(name, "UTC") || strings.EqualFold(name, "GMT")
}

// cutOffset reads +08, +0800 or +08:00 from the start of text.
func cutOffset(text string) (seconds int, rest string, ok bool) {
	c := cursor{rest: text}
	sign := 1
	if c.skip('-') {
		sign = -1
	} else if !c.skip('+') {
		return 0, "", false
	}
	hours, minutes := c.number(1, 2), 0
	if c.skip(':') || skipDigits(c.rest, 0) > 0 {
		minutes = c.number(2, 2)
	}
	return sign * (hours*3600 + minutes*60), c.rest, !c.failed && hours <= 18 && minutes < 60
}

// InstantOf is when a zone's clock reads wall, which is held as if it were UTC. A reading that the clock skips moves forward with it.
func InstantOf(wall time.Time, zone *time.Location) time.Time {
	at := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), zone)
	_, offset := at.Zone()
	return at.Add(max(0, wall.Sub(at)-time.Duration(offset)*time.Second))
}
