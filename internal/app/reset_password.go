package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/cli"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/metadb"
)

type resetPasswordCommand struct {
	Data      string `default:"data" placeholder:"DIR" help:"The server's data folder (${default})."`
	MakeAdmin bool   `help:"Also make the user an administrator."`
	Email     string `arg:"" help:"The user's e-mail address."`
}

// Run does not take the folder's lock: SQLite lets a running server and this command share the records.
func (c *resetPasswordCommand) Run(ctx context.Context, streams cli.Streams) error {
	path := filepath.Join(c.Data, "logbay.db")
	if _, err := os.Stat(path); err != nil {
		return fault.New(fault.Invalid, "Logbay's records cannot be opened (%v). Name the server's folder with --data, as a user who can write to it.", err)
	}
	meta, err := metadb.Open(path)
	if err != nil {
		return err
	}
	defer meta.Close()
	password, err := accounts.New(accounts.Config{Meta: meta, Now: time.Now}).Recover(ctx, c.Email, c.MakeAdmin)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(streams.Stdout, "%s can sign in with this password, and change it on the account page:\n\n    %s\n\n"+
		"Their earlier sign-ins and API tokens no longer work.\n", c.Email, password)
	return err
}
