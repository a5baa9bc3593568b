package cli

import (
	"context"
	"io"
	"net/http"
	"net/url"
)

// Get writes a team's tables, retention and grants as the YAML that Apply reads.
type Get struct {
	Connection `embed:""`
	Team       string `required:"" help:"The team, of which you must be an owner."`
}

// Run prints the file. YAML writes control characters as escapes.
func (g *Get) Run(ctx context.Context, streams Streams) error {
	c, err := g.connect()
	if err != nil {
		return err
	}
	response, body, err := c.fetch(ctx, call{method: http.MethodGet, path: "/teams/" + url.PathEscape(g.Team) + "/as-code"})
	if err != nil {
		return err
	}
	if response.Header.Get("Content-Type") != yamlType {
		return c.refusal(&response, body)
	}
	text := string(body)
	if isTerminal(streams.Stdout) {
		text = printable(text, "\n")
	}
	_, err = io.WriteString(streams.Stdout, text)
	return err
}
