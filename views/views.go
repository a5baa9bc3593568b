// Package views renders the portal's pages. A component gets all that it shows as arguments,
// but for the Frame, which is the same on every page and comes with the context.
// Nothing here writes a script or a style inline: the Content-Security-Policy forbids both.
package views

import (
	"context"

	"github.com/a-h/templ"

	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
	"github.com/logbay/logbay/static"
)

// Frame is what surrounds every page of one request.
type Frame struct {
	Assets static.Assets
	// User is nil when nobody is signed in.
	User *models.User
	// Attention is what the top bar warns that user of.
	Attention cost.Attention
	// CountFiring is only called for a top bar, so that a part of a page does not pay for it.
	CountFiring func() int
	// Theme is light, dark, or empty to follow the system.
	Theme string
	// BaseURL is how other programs reach this server, with no final slash.
	BaseURL string
}

type frameKey struct{}

// WithFrame returns a context to render pages in.
func WithFrame(ctx context.Context, frame Frame) context.Context {
	return context.WithValue(ctx, frameKey{}, frame)
}

func frameOf(ctx context.Context) Frame {
	frame, _ := ctx.Value(frameKey{}).(Frame)
	return frame
}

// Section is an entry of the top bar.
type Section string

// The sections.
const (
	SearchSection Section = "Search"
	TablesSection Section = "Tables"
	TeamsSection  Section = "Teams"
	UsersSection  Section = "Users"
)

// Page tells Layout about the page inside it.
type Page struct {
	Title   string
	Section Section
	// Styles and Scripts name files of package static, such as js/upload.js.
	Styles, Scripts []string
	// Wide gives the page the whole window below the top bar, with no padding.
	Wide bool
	// Table is the table that the page is about, if any. A file dropped on the page goes into it.
	Table *tables.Table
	// Address replaces the one in the address bar, for a page that is also the answer to its forms.
	Address string
}

func (p Page) styles() []string  { return p.files("css/base.css", "css/upload.css", p.Styles) }
func (p Page) scripts() []string { return p.files("js/shell.js", "js/upload.js", p.Scripts) }

func (p Page) files(shell, upload string, own []string) []string {
	if p.Table == nil {
		return append([]string{shell}, own...)
	}
	return append([]string{shell, upload}, own...)
}

// portalLayout is Layout with the style sheet of the pages around the search.
func portalLayout(page Page) templ.Component {
	page.Styles = append(page.Styles, "css/portal.css")
	return Layout(page)
}
