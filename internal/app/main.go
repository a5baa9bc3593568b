// Package app wires Logbay together, and starts and stops it.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/logbay/logbay/internal/cli"
	"github.com/logbay/logbay/internal/fault"
)

type commands struct {
	Serve         serveCommand         `cmd:"" help:"Run the portal, the API and ClickHouse."`
	Login         cli.Login            `cmd:"" help:"Sign in to a server, and remember it."`
	Logout        cli.Logout           `cmd:"" help:"Sign out of a server, and forget its token."`
	Send          cli.Send             `cmd:"" help:"Send log files, or standard input, to a table."`
	Search        cli.Search           `cmd:"" help:"Print the lines that match a query."`
	Tail          cli.Tail             `cmd:"" help:"Print the lines that match a query as they arrive."`
	Export        cli.Export           `cmd:"" help:"Write every line that matches a query as JSON Lines or CSV."`
	SQL           cli.SQL              `cmd:"" name:"sql" help:"Print the answer to a SELECT."`
	Get           cli.Get              `cmd:"" help:"Print a team's tables, grants and alerting as YAML."`
	Import        cli.Import           `cmd:"" help:"Make boards of the dashboards in a Kibana export."`
	Lookup        cli.Lookup           `cmd:"" help:"Put the rows of a CSV or JSON file into a lookup table."`
	Apply         cli.Apply            `cmd:"" help:"Make a team match a YAML file, after showing the difference."`
	ResetPassword resetPasswordCommand `cmd:"" help:"Give a locked-out user a new password. It needs only the data folder."`
	Version       versionCommand       `cmd:"" help:"Print the version."`
}

// Main runs one command line, and returns its exit status.
func Main(version string, args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	parser := kong.Must(&commands{}, kong.Name("logbay"), kong.Description("A self-service log platform on ClickHouse."),
		kong.DefaultEnvars("LOGBAY"), kong.Vars{"version": version}, kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(cli.Streams{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(cli.Args(args))
	if err != nil {
		fmt.Fprintf(os.Stderr, "logbay: %v. See logbay --help.\n", err)
		return 2
	}
	if err := command.Run(); err != nil {
		if known, ok := errors.AsType[*fault.Error](err); ok {
			err = errors.New(known.Message)
		}
		fmt.Fprintln(os.Stderr, "logbay:", err)
		return 1
	}
	return 0
}

type versionCommand struct{}

func (versionCommand) Run(k *kong.Kong, streams cli.Streams) error {
	_, err := fmt.Fprintln(streams.Stdout, "logbay", k.Model.Vars()["version"])
	return err
}

type serveCommand struct {
	Config `embed:""`
}

func (c *serveCommand) Run(ctx context.Context, streams cli.Streams) error {
	c.Log, c.Progress = slog.New(slog.NewTextHandler(streams.Stderr, nil)), streams.Stderr
	server, err := Start(ctx, c.Config)
	if err != nil {
		return err
	}
	fmt.Fprintf(streams.Stdout, "Logbay is running at %s, with its data in %s.\n", server.URL, c.Data)
	if server.SetupURL != "" {
		fmt.Fprintf(streams.Stdout, "\nOpen this link to create the administrator. It works once:\n\n    %s\n\n", server.SetupURL)
	}
	select {
	case <-ctx.Done():
		fmt.Fprintln(streams.Stdout, "Finishing the requests in flight. Press Ctrl-C again to stop at once.")
	case err = <-server.failed:
	}
	return errors.Join(err, server.Stop())
}
