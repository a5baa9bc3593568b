package views

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/logbay/logbay/internal/syslog"
)

// SyslogURL is the page of the syslog listeners.
const SyslogURL = "/syslog"

// certificateWarning is how long before a certificate's end its listener warns.
const certificateWarning = 21 * 24 * time.Hour

// ListenerPlace is a listener's card on that page.
func ListenerPlace(id int64) string { return SyslogURL + "#" + listenerAnchor(id) }

func listenerAnchor(id int64) string { return fmt.Sprint("listener-", id) }

func listenerURL(id int64) string { return fmt.Sprint(SyslogURL, "/", id) }

func listenerName(l syslog.Listener) string {
	if port, everywhere := strings.CutPrefix(l.Address, ":"); everywhere {
		return strings.ToUpper(l.Protocol) + " port " + port
	}
	return strings.ToUpper(l.Protocol) + " " + l.Address
}

// Host is the name or address at which other programs reach this server.
func (f Frame) Host() string {
	base, err := url.Parse(f.BaseURL)
	if err != nil {
		return ""
	}
	return base.Hostname()
}

func syslogLayout(page Page) templ.Component {
	page.Styles = append(page.Styles, "css/portal.css", "css/syslog.css")
	return Layout(page)
}

func listenerTime(t time.Time) string { return t.UTC().Format("2 Jan, 15:04:05 UTC") }
