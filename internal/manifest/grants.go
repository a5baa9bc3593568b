package manifest

import (
	"context"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/sharing"
)

// Grant lets a team, or the user with an e-mail address, read a table.
type Grant struct {
	Grantee      string   `yaml:"grantee"`
	Domains      []string `yaml:"domains,omitempty,flow"`
	Filter       string   `yaml:"filter,omitempty"`
	HiddenFields []string `yaml:"hidden_fields,omitempty,flow"`
	ExpiresAt    string   `yaml:"expires_at,omitempty"`

	// terms are those of a grant that exists, in words.
	terms string
}

func readGrants(ctx context.Context, o owner, file *File) error {
	for i, table := range file.Tables {
		grants, err := o.Sharing.List(ctx, o.who, table.Name)
		if err != nil {
			return err
		}
		for _, stored := range grants {
			grant := Grant{Grantee: stored.Grantee, Domains: stored.Domains, Filter: stored.Filter, HiddenFields: stored.HiddenFields, terms: stored.String()}
			if stored.ExpiresAt != nil {
				grant.ExpiresAt = stored.ExpiresAt.Format(time.RFC3339Nano)
			}
			file.Tables[i].Grants = append(file.Tables[i].Grants, grant)
		}
	}
	return nil
}

func planGrants(ctx context.Context, p *planner) error {
	for i, table := range p.wanted.Tables {
		present, listed := p.present.table(table.Name).grants(), map[string]int{}
		for j, grant := range table.Grants {
			path := item(join(item("tables", i), "grants"), j)
			if err := p.blame(path, planGrant(ctx, p, path, table.Name, grant, listed)); err != nil {
				return err
			}
		}
		for _, grant := range present {
			if listed[grant.Grantee] == 0 {
				p.add(Change{
					Verb: Delete, Kind: "grant", Name: table.Name + " to " + grant.Grantee, Details: []string{"was: " + grant.terms},
					apply: func(ctx context.Context) ([]string, error) {
						return nil, p.Sharing.Delete(ctx, p.who, table.Name, grant.Grantee)
					},
				})
			}
		}
	}
	return nil
}

// planGrant notes in listed the line of its grantee.
func planGrant(ctx context.Context, p *planner, path, table string, grant Grant, listed map[string]int) error {
	req := sharing.Request{Domains: grant.Domains, Filter: grant.Filter, HiddenFields: grant.HiddenFields, ExpiresAt: grant.ExpiresAt}
	checked, err := p.Sharing.Check(ctx, p.who, p.team, grant.Grantee, req)
	switch {
	case err != nil:
		return err
	case listed[checked.Grantee] != 0:
		p.refuse(join(path, "grantee"), "%s already has a grant on line %d.", checked.Grantee, listed[checked.Grantee])
	case p.has(join(path, "domains")) && len(grant.Domains) == 0:
		p.refuse(join(path, "domains"), "The list is empty. Name a domain, or leave the key out to share all of them.")
	case strings.HasPrefix(strings.TrimSpace(grant.ExpiresAt), "now"):
		p.refuse(join(path, "expires_at"), "This end would move each time that the file is applied. Write a date, such as 2027-03-01.")
	}
	listed[checked.Grantee] = p.lines[path]

	change := Change{Verb: Create, Kind: "grant", Name: table + " to " + checked.Grantee, Details: []string{checked.String()}}
	for _, present := range p.present.table(table).grants() {
		if present.Grantee == checked.Grantee {
			if present.terms == checked.String() {
				return nil
			}
			change.Verb, change.Details = Update, []string{"was: " + present.terms, "now: " + checked.String()}
		}
	}
	if p.present.table(table) != nil { // a new one has no lines to warn about
		warnings, err := p.Sharing.Warnings(ctx, p.who, table, checked.Grantee, req)
		if err != nil {
			return err
		}
		for _, warning := range warnings {
			change.Details = append(change.Details, "warning: "+warning)
		}
	}
	change.apply = func(ctx context.Context) ([]string, error) {
		stored, err := p.Sharing.Put(ctx, p.who, table, checked.Grantee, req)
		return stored.Warnings, err
	}
	p.add(change)
	return nil
}

func (t *Table) grants() []Grant {
	if t == nil {
		return nil
	}
	return t.Grants
}
