package access

import (
	"fmt"
	"slices"

	"github.com/casbin/casbin/v2"
	"github.com/casbin/casbin/v2/model"
	stringadapter "github.com/casbin/casbin/v2/persist/string-adapter"

	"github.com/logbay/logbay/models"
)

// Action is something that a role may or may not do.
type Action string

// The actions.
const (
	Read   Action = "read"   // search a table; see a team and its members
	Write  Action = "write"  // send logs
	Manage Action = "manage" // change tables, retention, tokens and members
)

const policyModel = `
[request_definition]
r = role, action
[policy_definition]
p = role, action
[role_definition]
g = _, _
[policy_effect]
e = some(where (p.eft == allow))
[matchers]
m = g(r.role, p.role) && r.action == p.action
`

const policyRules = `
p, viewer, read
p, editor, write
p, owner, manage
g, editor, viewer
g, owner, editor
`

// policy lists what each role may do. Casbin is asked once, at the start, so a request pays only a lookup.
type policy map[models.Role][]Action

func loadPolicy() (policy, error) {
	definition, err := model.NewModelFromString(policyModel)
	if err != nil {
		return nil, fmt.Errorf("read the access model: %w", err)
	}
	enforcer, err := casbin.NewEnforcer(definition, stringadapter.NewAdapter(policyRules))
	if err != nil {
		return nil, fmt.Errorf("read the access rules: %w", err)
	}
	p := policy{}
	for _, role := range models.Roles() {
		for _, action := range []Action{Read, Write, Manage} {
			allowed, err := enforcer.Enforce(string(role), string(action))
			if err != nil {
				return nil, fmt.Errorf("decide whether %s may %s: %w", role, action, err)
			}
			if allowed {
				p[role] = append(p[role], action)
			}
		}
	}
	return p, nil
}

func (p policy) allows(role models.Role, action Action) bool {
	return slices.Contains(p[role], action)
}

// leastRole is the lowest role that may do action.
func (p policy) leastRole(action Action) models.Role {
	for _, role := range models.Roles() {
		if p.allows(role, action) {
			return role
		}
	}
	return ""
}
