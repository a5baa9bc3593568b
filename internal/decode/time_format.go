package decode

import (
	"fmt"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/record"
)

// TimeFormat reads times of one shape. The zero value reads all that record.ParseTime does.
type TimeFormat struct {
	layout   string
	hasZone  bool
	yearless bool
}

// NewTimeFormat takes the letters of Java (yyyy-MM-dd), those of strftime (%Y-%m-%d), or a layout of Go.
func NewTimeFormat(format string) (f TimeFormat, err error) {
	switch {
	case format == "" || format == "ISO8601" || format == "UNIX" || format == "UNIX_MS":
		return f, nil
	case strings.Contains(format, "%"):
		f.layout, err = translate(format, strftimeParts())
	case strings.Contains(format, "04"):
		f.layout = format
	default:
		f.layout, err = translate(format, javaParts())
	}
	if err != nil {
		return f, err
	}
	example := time.Date(2027, 11, 23, 0, 0, 0, 0, time.UTC)
	back, err := time.Parse(f.layout, example.Format(f.layout))
	if err != nil || back.Month() != example.Month() || back.Day() != example.Day() {
		return f, fmt.Errorf("%.60q needs a month and a day, as in yyyy-MM-dd HH:mm:ss", format)
	}
	f.yearless, f.hasZone = back.Year() == 0, strings.Contains(f.layout, "Z07") || strings.Contains(f.layout, "-07")
	return f, nil
}

// The parts are pairs of a spelling and Go's, with the longer spellings first. Go takes a fraction after any seconds.
func javaParts() []string {
	return strings.Fields(`yyyy 2006 YYYY 2006 uuuu 2006 yy 06 YY 06 MMMM January MMM Jan MM 01 M 1 dd 02 d 2 EEEE Monday EEE Mon E Mon
		HH 15 H 15 hh 03 h 3 mm 04 m 4 ss 05 s 5 a PM XXX Z07:00 XX Z0700 X Z07 ZZ Z07:00 Z Z0700 'T' T 'Z' Z07:00 T T`)
}

func strftimeParts() []string {
	return strings.Fields(`%Y 2006 %y 06 %B January %b Jan %m 01 %d 02 %e _2 %A Monday %a Mon %H 15 %I 03 %M 04 %S 05 %p PM
		%z Z0700 %:z Z07:00 %F 2006-01-02 %T 15:04:05 T T Z Z07:00`)
}

func translate(format string, parts []string) (layout string, err error) {
next:
	for rest := format; rest != ""; {
		if fraction := strings.TrimLeft(strings.TrimPrefix(rest[1:], "%f"), "S"); (rest[0] == '.' || rest[0] == ',') && len(fraction) < len(rest)-1 {
			rest = fraction
			continue
		}
		for i := 0; i < len(parts); i += 2 {
			if after, found := strings.CutPrefix(rest, parts[i]); found {
				layout, rest = layout+parts[i+1], after
				continue next
			}
		}
		if isLetter(rest[0]) || isDigit(rest[0]) || rest[0] == '%' {
			return "", fmt.Errorf("%.60q is not understood at %.4q", format, rest)
		}
		layout, rest = layout+rest[:1], rest[1:]
	}
	return layout, nil
}

// Parse reads text in zone, unless it names its own. A time without a year gets the last that does not put it after latest.
func (f TimeFormat) Parse(text string, zone *time.Location, latest time.Time) (time.Time, bool) {
	if f.layout == "" {
		return record.ParseTime(text, zone)
	}
	wall, err := time.ParseInLocation(f.layout, strings.TrimSpace(text), time.UTC)
	if err != nil {
		return time.Time{}, false
	}
	if f.hasZone || zone == nil {
		zone = time.UTC
	}
	at := record.InstantOf(wall.UTC(), zone)
	for year := latest.Year() + 1; f.yearless; year-- {
		if dated := wall.AddDate(year, 0, 0); dated.Day() == wall.Day() { // else it is 29 February
			if at = record.InstantOf(dated.UTC(), zone); !at.After(latest) {
				break
			}
		}
	}
	return at, at.Unix() > 0
}
