package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/logbay/logbay/internal/fault"
)

// Logout ends what Login began.
type Logout struct {
	URL string `help:"The server's address. The default is that of the last login."`
}

// Run forgets the token only once the server has answered, so that no session is left working unnoticed.
func (l *Logout) Run(ctx context.Context, streams Streams) error {
	saved, err := loadLogins()
	if err != nil {
		return err
	}
	address, err := normalAddress(cmp.Or(l.URL, saved.URL, defaultURL))
	if err != nil {
		return err
	}
	if saved.Tokens[address] == "" {
		return fault.New(fault.SignedOut, "You are not signed in to %s.", address)
	}
	c, err := newClient(address, saved.Tokens[address])
	if err != nil {
		return err
	}
	response, err := c.start(ctx, call{method: http.MethodPost, path: "/logout"})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent && response.StatusCode != http.StatusUnauthorized {
		body, _ := io.ReadAll(response.Body) // the status is reported without it
		return c.refusal(response, body)
	}
	delete(saved.Tokens, address)
	if _, err := saved.save(); err != nil {
		return err
	}
	fmt.Fprintf(streams.Stdout, "Signed out of %s.\n", address)
	return nil
}
