package manifest

import (
	"maps"
	"regexp"
	"slices"
)

// Variables names those that a file's secrets refer to as ${NAME}. Their values go beside the file, in Request.Variables,
// so no value can change its structure or its line numbers.
func Variables(text string) (names []string) {
	var file File
	parse(text, &file)
	for _, channel := range file.Channels {
		channel.withSecrets(func(_, name string) string {
			names = append(names, name)
			return ""
		})
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// withSecrets returns a copy with each variable filled in by value, which is also told the key that holds it.
func (c Channel) withSecrets(value func(key, name string) string) Channel {
	variable := regexp.MustCompile(`\$\{[A-Za-z_]\w{0,99}\}`)
	fill := func(key, text string) string {
		return variable.ReplaceAllStringFunc(text, func(match string) string { return value(key, match[2:len(match)-1]) })
	}
	if c.URL != nil {
		c.URL = new(fill("url", *c.URL))
	}
	if c.Secret != nil {
		c.Secret = new(fill("secret", *c.Secret))
	}
	if c.Headers != nil {
		headers := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(*c.Headers)) {
			headers[name] = fill("headers", (*c.Headers)[name])
		}
		c.Headers = &headers
	}
	return c
}
