package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"golang.org/x/term"

	"github.com/logbay/logbay/internal/fault"
)

// Login remembers a server's address and a token for it.
type Login struct {
	Connection `embed:""`
	Email      string `help:"Your email address. It is asked for if left out, as the password always is."`
	Address    string `arg:"" optional:"" name:"url" help:"The server's address."`
}

// Run trades a password for a token, or checks the one that --token gives.
func (l *Login) Run(ctx context.Context, streams Streams) error {
	saved, err := loadLogins()
	if err != nil {
		return err
	}
	address, err := normalAddress(cmp.Or(l.Address, l.URL, saved.URL, defaultURL))
	if err != nil {
		return err
	}
	token := l.Token
	if token == "" || l.Email != "" {
		token, err = l.signIn(ctx, address, streams)
	} else {
		err = checkToken(ctx, address, token)
	}
	if err != nil {
		return err
	}
	if saved.Tokens == nil {
		saved.Tokens = map[string]string{}
	}
	saved.URL, saved.Tokens[address] = address, token
	path, err := saved.save()
	if err != nil {
		return fault.New(fault.Invalid, "The token could not be saved (%v). Set XDG_CONFIG_HOME or HOME to a folder that you can write to.", err)
	}
	fmt.Fprintf(streams.Stdout, "Signed in to %s. The token is in %s.\n", address, path)
	return nil
}

func (l *Login) signIn(ctx context.Context, address string, streams Streams) (string, error) {
	c, err := newClient(address, "")
	if err != nil {
		return "", err
	}
	prompter := prompter{streams, bufio.NewReader(streams.Stdin)}
	email := l.Email
	if email == "" {
		if email, err = prompter.ask(ctx, "Email", false); err != nil {
			return "", err
		}
	}
	password, err := prompter.ask(ctx, "Password", true)
	if err != nil {
		return "", err
	}
	body, err := json.Marshal(map[string]string{"email": strings.TrimSpace(email), "password": password})
	if err != nil {
		return "", err
	}
	var session struct {
		Token string `json:"token"`
	}
	err = c.do(ctx, call{
		method: http.MethodPost, path: "/login", header: http.Header{"Content-Type": {"application/json"}},
		body: io.NewSectionReader(bytes.NewReader(body), 0, int64(len(body))),
	}, &session)
	if err == nil && session.Token == "" {
		err = fault.New(fault.Invalid, "%s gave no token, so it is not a Logbay server. Check the address.", address)
	}
	return session.Token, err
}

func checkToken(ctx context.Context, address, token string) error {
	c, err := newClient(address, token)
	if err != nil {
		return err
	}
	err = c.do(ctx, call{method: http.MethodGet, path: "/me"}, &struct{}{})
	if failure, ok := errors.AsType[*callError](err); ok && failure.status == http.StatusForbidden {
		return nil // a table's token is known, but may only write
	}
	return err
}

// prompter asks on a terminal, and takes one line for each answer from a pipe.
type prompter struct {
	Streams
	lines *bufio.Reader
}

func (p prompter) ask(ctx context.Context, label string, secret bool) (string, error) {
	read := func() (string, error) { return p.lines.ReadString('\n') }
	if fd, ok := terminal(p.Stdin); ok {
		fmt.Fprintf(p.Stderr, "%s: ", label)
		if state, err := term.GetState(fd); err == nil && secret {
			defer fmt.Fprintln(p.Stderr)
			defer term.Restore(fd, state) //nolint:errcheck // only Ctrl-C needs it, which would leave the echo off
			read = func() (string, error) {
				password, err := term.ReadPassword(fd)
				return string(password), err
			}
		}
	}
	answers := make(chan string, 1)
	go func() {
		answer, _ := read() // the input may end without a newline, and no answer is reported below
		answers <- strings.TrimRight(answer, "\r\n")
	}()
	select {
	case <-ctx.Done():
		return "", errInterrupted
	case answer := <-answers:
		if answer == "" {
			return "", fault.New(fault.Invalid, "No %s was given. From a pipe, pass --email and send the password as one line.", strings.ToLower(label))
		}
		return answer, nil
	}
}
