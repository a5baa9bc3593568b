package pipeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-faster/jx"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// condition reports whether a search would find the Runner's line as it is now.
type condition func(*Runner) bool

// compileCondition returns nil for no text.
func compileCondition(key, text string) (condition, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	node, err := syntax.Parse(text)
	if err == nil {
		err = query.Check(node, time.Now())
	}
	var finds condition
	if err == nil {
		finds, err = compileNode(node)
	}
	if err != nil {
		return nil, fault.InField(key, "%s", fault.From(err).Message)
	}
	return finds, nil
}

func compileNode(node syntax.Node) (condition, error) {
	switch node := node.(type) {
	case syntax.And:
		return compileParts(node, false)
	case syntax.Or:
		return compileParts(node, true)
	case syntax.Not:
		inner, err := compileNode(node.Node)
		return func(r *Runner) bool { return !inner(r) }, err
	case syntax.Term:
		t, err := newTerm(node)
		return t.finds, err
	}
	return func(*Runner) bool { return true }, nil
}

// compileParts stops at the first part whose answer is decisive.
func compileParts(nodes []syntax.Node, decisive bool) (_ condition, err error) {
	parts := make([]condition, len(nodes))
	for i, node := range nodes {
		if parts[i], err = compileNode(node); err != nil {
			return nil, err
		}
	}
	return func(r *Runner) bool {
		return slices.ContainsFunc(parts, func(part condition) bool { return part(r) == decisive }) == decisive
	}, nil
}

func (t *term) finds(r *Runner) bool {
	switch named := t.Field.Scope == syntax.Named; {
	case named && t.Field.Name == record.Timestamp:
		return t.testTime(r, cmp.Or(r.time, r.setting.Now.UnixNano()))
	case named && t.Field.Name == record.Table:
		return t.test(record.Text(r.setting.Table))
	case named:
		at := r.find(t.Field.Name)
		return !r.missing(at) && t.testField(r, &r.fields[at])
	}
	for i := range r.fields {
		if field := &r.fields[i]; !r.missing(i) && (t.Field.Scope == syntax.Anywhere || r.isSearched(field)) && t.testField(r, field) {
			return true
		}
	}
	return false
}

func (r *Runner) isSearched(field *record.Field) bool {
	if own := r.setting.SearchFields; len(own) > 0 {
		return syntax.IsUnder(field.Name, own)
	}
	return (field.Kind == record.String || field.Kind == record.Array) && syntax.IsDefaultSearchField(field.Name)
}

// testField takes a value as its declared column will.
func (t *term) testField(r *Runner, field *record.Field) bool {
	value := field.Value
	for _, column := range r.setting.Columns {
		if column.Name != field.Name {
			continue
		}
		if value = decode.Typed(value, column.Type); column.Type == models.TimeColumn {
			if at, ok := record.ParseTime(value.String(), r.setting.Zone); ok {
				return t.testTime(r, at.UnixNano())
			}
		}
	}
	if value.Kind == record.Array {
		return t.Op == syntax.Exists && t.Field.Type == syntax.AnyType || t.testElements(value.Text)
	}
	return t.test(value)
}

// testElements takes an object or an array among them as its JSON text.
func (t *term) testElements(array string) (found bool) {
	_ = jx.DecodeStr(array).Arr(func(elements *jx.Decoder) error { // an empty object has none
		raw, err := elements.Raw()
		var element record.Value
		switch {
		case err != nil || found || raw.Type() == jx.Null:
		case element.UnmarshalJSON(raw) != nil: // an integer past 64 bits
			found = t.test(record.Text(raw.String()))
		case element.Kind == record.Array:
			found = t.test(record.Text(element.Text)) ||
				t.Op == syntax.Has && strings.Contains(element.Text, `\`) && t.test(record.Text(strings.Join(stringsIn(jx.DecodeBytes(raw)), `","`)))
		default:
			found = t.test(element)
		}
		return err
	})
	return found
}

// stringsIn lists the keys and strings of valid JSON, without their escapes.
func stringsIn(value *jx.Decoder) (all []string) {
	member := func(inner *jx.Decoder) error {
		all = append(all, stringsIn(inner)...)
		return nil
	}
	switch value.Next() {
	case jx.String:
		text, _ := value.Str()
		return []string{text}
	case jx.Array:
		_ = value.Arr(member)
	case jx.Object:
		_ = value.Obj(func(inner *jx.Decoder, key string) error {
			all = append(all, key)
			return member(inner)
		})
	default:
		_ = value.Skip()
	}
	return all
}
