package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/manifest"
)

const (
	yamlType = "application/yaml"
	// maxFileBytes is the server's limit, so that a log file given by mistake is not read whole.
	maxFileBytes = 1 << 20
)

// Apply makes a team match a file, after showing the difference.
type Apply struct {
	Connection `embed:""`
	Yes        bool   `short:"y" help:"Make the changes without asking."`
	DryRun     bool   `help:"Only show the changes."`
	Plan       string `placeholder:"ID" help:"Make the changes without asking, if they are still those that --dry-run showed under this id."`
	Prune      bool   `help:"Also drop the team's tables, channels and alert rules that the file leaves out."`
	File       string `arg:"" help:"The YAML file, or - for standard input."`
}

// Run shows the plan, and has the server carry out that plan and no other.
func (a *Apply) Run(ctx context.Context, streams Streams) error {
	text, err := a.read(streams.Stdin)
	if err != nil {
		return err
	}
	c, err := a.connect()
	if err != nil {
		return err
	}
	plan, err := a.send(ctx, c, "plan", "", text, streams.Stderr)
	if err != nil {
		return err
	}
	printPlan(streams.Stdout, plan)
	if len(plan.Changes) == 0 || a.DryRun {
		return nil
	}
	if err := a.confirm(ctx, streams, plan); err != nil {
		return err
	}
	applied, err := a.send(ctx, c, "apply", plan.ID, text, streams.Stderr)
	if err != nil {
		return err
	}
	for _, note := range applied.Notes[min(len(plan.Notes), len(applied.Notes)):] {
		warn(streams.Stderr, note)
	}
	fmt.Fprintf(streams.Stdout, "Applied %s.\n", applied.Summary())
	return nil
}

func (a *Apply) read(stdin io.Reader) (text []byte, err error) {
	in := input{path: a.File}
	file, err := in.open(stdin)
	if err == nil {
		defer file.Close()
		text, err = io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	}
	switch {
	case err != nil:
		return nil, fault.New(fault.Invalid, "%s cannot be read: %v.", in, withoutPath(err))
	case len(text) > maxFileBytes:
		return nil, fault.New(fault.TooLarge, "%s is over 1 MiB. Split it: each file can hold some of the team's tables.", in)
	}
	return text, nil
}

// send prints the file's mistakes as a compiler does, so that editors can jump to them.
func (a *Apply) send(ctx context.Context, c *client, step, planID string, text []byte, stderr io.Writer) (manifest.Plan, error) {
	text, contentType := withVariables(text)
	response, body, err := c.fetch(ctx, call{
		method: http.MethodPost, path: "/as-code/" + step, query: url.Values{"prune": {strconv.FormatBool(a.Prune)}, "plan": {planID}},
		header: http.Header{"Content-Type": {contentType}}, body: io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text))),
	})
	if err != nil {
		return manifest.Plan{}, err
	}
	var answer struct {
		manifest.Plan
		Mistakes []manifest.Mistake `json:"errors"`
	}
	switch err := json.Unmarshal(body, &answer); {
	case err == nil && answer.ID != "":
		return answer.Plan, nil
	case len(answer.Mistakes) == 0:
		return manifest.Plan{}, c.refusal(&response, body)
	}
	for _, mistake := range answer.Mistakes {
		place := strings.TrimSuffix(fmt.Sprintf("%s:%d: %s", input{path: a.File}, mistake.Line, mistake.Key), ": ")
		fmt.Fprintln(stderr, oneLine(place+": "+mistake.Message))
	}
	return manifest.Plan{}, fault.New(fault.Invalid, "Nothing was changed. Correct the file, and apply it again.")
}

func (a *Apply) confirm(ctx context.Context, streams Streams, plan manifest.Plan) error {
	switch {
	case a.Plan != "" && a.Plan != plan.ID:
		return fault.New(fault.Conflict, "This is no longer plan %s, so nothing was changed. The new plan is above.", oneLine(a.Plan))
	case a.Plan != "" || a.Yes:
		return nil
	case !isTerminal(streams.Stdin) || a.File == "-":
		return fault.New(fault.Invalid, "Nothing was changed, because there is no terminal to ask on. Pass --yes to apply, or --dry-run to only look.")
	}
	answer, err := prompter{streams, bufio.NewReader(streams.Stdin)}.ask(ctx, "Apply "+plan.Summary()+"? [y/N]", false)
	if errors.Is(err, errInterrupted) {
		return err
	}
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return fault.New(fault.Invalid, "Nothing was changed.")
	}
	return nil
}

func printPlan(out io.Writer, plan manifest.Plan) {
	line := func(format string, args ...any) { fmt.Fprintln(out, oneLine(fmt.Sprintf(format, args...))) }
	signs := map[manifest.Verb]string{manifest.Create: "+", manifest.Update: "~", manifest.Delete: "-"}
	for _, change := range plan.Changes {
		line("%s %s %s %s", signs[change.Verb], change.Verb, change.Kind, change.Name)
		for _, detail := range change.Details {
			line("    %s", detail)
		}
		if loss := change.Loss(); loss != "" {
			line("  ! %s", loss)
		}
	}
	for _, note := range plan.Notes {
		line("Note: %s", note)
	}
	if len(plan.Changes) == 0 {
		line("No changes: team %s matches the file.", plan.Team)
	} else {
		fmt.Fprintln(out)
		line("Plan %s for team %s: %s.", plan.ID, plan.Team, plan.Summary())
	}
}
