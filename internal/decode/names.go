package decode

import (
	"strconv"

	"github.com/logbay/logbay/internal/record"
)

// fewNames is the count up to which searching a list is faster than a map.
const fewNames = 24

// namer gives the custom fields of a line names that are distinct and not a core column's.
type namer struct {
	fields []record.Field
	// taken holds the names of fields, once those are more than fewNames.
	taken map[string]struct{}
}

// settle returns the fields that were not moved. Of two with one name, the first keeps it.
func (n *namer) settle(fields []record.Field, fates []fate, strs *arena) []record.Field {
	n.fields = n.fields[:0]
	if len(n.taken) > 0 {
		clear(n.taken)
	}
	anyDisplaced := false
	for i := range fields {
		if fates[i] == kept && n.isFree(fields[i].Name) {
			n.add(&fields[i])
		} else if fates[i] != moved {
			fates[i], anyDisplaced = displaced, true
		}
	}
	if !anyDisplaced {
		return n.fields
	}
	suffix := 1 // shared by all names, so that a key repeated many times is not probed many times
	for i, field := range fields {
		if fates[i] != displaced {
			continue
		}
		base := strs.join("original.", field.Name)
		for field.Name = base; !n.isFree(field.Name); {
			suffix++
			field.Name = strs.join(base, ".", strconv.Itoa(suffix))
		}
		n.add(&field)
	}
	return n.fields
}

func (n *namer) isFree(name string) bool {
	switch name {
	case "", record.ID, record.Table, record.Timestamp, record.Message, record.Domain, record.Level, record.Host:
		return false
	}
	if len(n.fields) > fewNames {
		_, taken := n.taken[name]
		return !taken
	}
	for i := range n.fields {
		if n.fields[i].Name == name {
			return false
		}
	}
	return true
}

func (n *namer) add(field *record.Field) {
	n.fields = append(n.fields, *field)
	if len(n.fields) <= fewNames {
		return
	}
	if n.taken == nil {
		n.taken = map[string]struct{}{}
	}
	for _, untracked := range n.fields[len(n.taken):] {
		n.taken[untracked.Name] = struct{}{}
	}
}
