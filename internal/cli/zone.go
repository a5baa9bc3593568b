package cli

import (
	"os"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/record"
)

// localZone names this machine's zone for the server. A name is better than today's offset,
// which is wrong for a line from the other half of the year.
func localZone() string {
	name, isSet := os.LookupEnv("TZ")
	if !isSet {
		name, _ = os.Readlink("/etc/localtime") // without the link, the offset has to do
	}
	if _, below, found := strings.Cut(name, "zoneinfo/"); found {
		name = below
	}
	name = strings.TrimPrefix(name, ":")
	if _, err := record.ParseZone(name); err == nil && name != "" {
		return name
	}
	return time.Now().Format("-07:00")
}
