package grok

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

const (
	maxExpandedBytes = 128 << 10
	maxNesting       = 16
	maxCaptures      = 200
)

var errTooLarge = errors.New("it is too large; use fewer repeats, or several steps")

// expander writes a pattern as plain RE2. Its groups get numbers for names, as those of RE2 can hold no dots.
type expander struct {
	// library is nil for a plain regular expression.
	definitions, library map[string]string

	out      strings.Builder
	captures []Capture
}

func (e *expander) expand(pattern string, depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("its definitions are nested deeper than %d levels, or refer to themselves", maxNesting)
	}
	for pattern != "" {
		length := 1
		var err error
		switch name, isGroup := namedGroup(pattern); {
		case e.out.Len() > maxExpandedBytes || len(e.captures) > maxCaptures:
			return errTooLarge
		case isGroup:
			length = strings.IndexByte(pattern, '>') + 1
			err = e.open(name)
		case e.library != nil && strings.HasPrefix(pattern, "%{"):
			reference, _, closed := strings.Cut(pattern[2:], "}")
			if length = len(reference) + len("%{}"); !closed {
				return fmt.Errorf("%.40q is not closed by }", pattern)
			}
			err = e.refer(reference, depth)
		default:
			if pattern[0] == '\\' {
				length = min(2, len(pattern))
			}
			e.out.WriteString(pattern[:length])
		}
		if err != nil {
			return err
		}
		pattern = pattern[length:]
	}
	return nil
}

// namedGroup returns the name in the (?<name> or (?P<name> that text starts with.
func namedGroup(text string) (name string, found bool) {
	rest, found := strings.CutPrefix(text, "(?<")
	if !found {
		rest, found = strings.CutPrefix(text, "(?P<")
	}
	if !found || rest == "" || rest[0] == '=' || rest[0] == '!' {
		return "", false
	}
	name, _, found = strings.Cut(rest, ">")
	return name, found
}

func (e *expander) refer(reference string, depth int) error {
	name, capture, captured := strings.Cut(reference, ":")
	definition := cmp.Or(e.definitions[name], e.library[name])
	if definition == "" {
		return fmt.Errorf("there is no pattern %.40q", name)
	}
	if !captured {
		e.out.WriteString("(?:")
	} else if err := e.open(capture); err != nil {
		return err
	}
	err := e.expand(definition, depth+1)
	e.out.WriteString(")")
	return err
}

// open starts the group for name or name:type. Logstash's [a][b] is a.b.
func (e *expander) open(capture string) error {
	name, kind, _ := strings.Cut(capture, ":")
	if inner, found := strings.CutPrefix(name, "["); found {
		name = strings.ReplaceAll(strings.TrimSuffix(inner, "]"), "][", ".")
	}
	switch kind {
	case "", "int", "float":
	case "long":
		kind = "int"
	case "double":
		kind = "float"
	default:
		return fmt.Errorf("the type %.20q of %.40q is not known; use int or float", kind, name)
	}
	if name == "" {
		return errors.New("a capture has no name")
	}
	e.out.WriteString("(?P<" + groupName(len(e.captures)) + ">")
	e.captures = append(e.captures, Capture{Name: name, Type: kind})
	return nil
}
