package patterns

import (
	"regexp"
	"strings"
)

// matcher tries the cheap tests first, and compiles a template only if a message passes those.
type matcher struct {
	template
	compiled *regexp.Regexp
}

func (m *matcher) matches(message string) bool {
	rest := message
	for _, p := range m.parts {
		at := strings.Index(rest, p.text)
		if at < 0 {
			return false
		}
		rest = rest[at+len(p.text):]
	}
	if m.compiled == nil {
		m.compiled = regexp.MustCompile(m.expression())
	}
	return m.compiled.MatchString(message)
}
