package views

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/models"
)

// TeamDetail is the page of a team's members. All but those is for owners.
type TeamDetail struct {
	Team        access.TeamRole
	Members     accounts.Listing[accounts.Member]
	Invitations []accounts.ListedInvitation
	Groups      []models.TeamGroup
	Leftovers   []models.IngestToken
	Can         accounts.Abilities

	LeftoverRules []alerting.Rule

	// Invited and NewLink are set on the one page that shows their links.
	Invited *accounts.InviteResult
	NewLink *accounts.TeamLink
	Form    Form
}

// action is the address of one of the page's forms, which leads back to the same part of the list.
func (d TeamDetail) action(segments ...string) string {
	path := TeamURL(d.Team.Name)
	for _, segment := range segments {
		path += "/" + url.PathEscape(segment)
	}
	return ListPageURL(path, d.Members.ListRequest)
}

// formWith is the form that came back, if it is the one with that input. The page's forms share their other names.
func (d TeamDetail) formWith(name string) Form {
	if !d.Form.Values.Has(name) {
		return Form{}
	}
	return d.Form
}

// UserDetail is a user's page, for administrators.
type UserDetail struct {
	accounts.Account
	// Added says that the user has just been made.
	Added bool
	// Reset is set on the one page that shows it.
	Reset *accounts.ResetLink
	Form  Form
}

// ownedAlone names the teams of which the user is the last owner.
func (d UserDetail) ownedAlone() string {
	var names []string
	for _, seat := range d.Teams {
		if seat.LastOwner {
			names = append(names, seat.Name)
		}
	}
	return strings.Join(names, ", ")
}

// AccountDetail is a user's own page.
type AccountDetail struct {
	accounts.Account
	Tokens []accounts.ListedAPIToken
	// NewToken is set on the one page that shows its secret.
	NewToken *accounts.NewAPIToken
	// Saved is name or password, just after a change.
	Saved                             string
	NameForm, PasswordForm, TokenForm Form
}

// UserURL is the address of a user's page.
func UserURL(email string) string { return "/users/" + url.PathEscape(email) }

// ListPageURL is the address of a part of the list at path.
func ListPageURL(path string, req accounts.ListRequest) string {
	values := url.Values{}
	if req.Query != "" {
		values.Set("q", req.Query)
	}
	if req.Offset > 0 {
		values.Set("offset", strconv.Itoa(req.Offset))
	}
	return strings.TrimSuffix(path+"?"+values.Encode(), "?")
}

func peopleLayout(page Page) templ.Component {
	page.Styles = append(page.Styles, "css/portal.css", "css/people.css")
	return Layout(page)
}

func dateOrNever(t *time.Time) string {
	if t == nil {
		return "Never"
	}
	return date(*t)
}

// addressesWith lists the people with one outcome.
func addressesWith(result accounts.InviteResult, outcome accounts.Outcome) (emails []string) {
	for _, person := range result.People {
		if person.Outcome == outcome {
			emails = append(emails, person.Email)
		}
	}
	return emails
}

// allLinks has a tab between each address and its link, so that it can be pasted into a spreadsheet.
func allLinks(result accounts.InviteResult) string {
	var lines []string
	for _, person := range result.People {
		if person.Link != "" {
			lines = append(lines, person.Email+"\t"+person.Link)
		}
	}
	return strings.Join(lines, "\n")
}
