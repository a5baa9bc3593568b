package engine

import (
	"bufio"
	"io"
	"log/slog"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"
)

const (
	maxLineBytes = 2048
	logBurst     = 20
	logInterval  = 5 * time.Second
)

// problem is one warning or error that the engine printed.
type problem struct {
	text string
	// code is ClickHouse's error code, or 0.
	code int
}

// output reads the engine's terminal, which would block the engine if it filled up.
// It passes on what an operator needs, at a bounded rate, and keeps only the last problem.
type output struct {
	log     *slog.Logger
	limit   *rate.Limiter
	skipped int
	crashed bool
	last    problem
	// listening receives whether the prompt's one statement, which opens the port, worked.
	listening chan bool
	previous  string

	controls, logLine, errorCode *regexp.Regexp
}

func newOutput(log *slog.Logger) *output {
	return &output{
		log:       log,
		listening: make(chan bool, 1),
		limit:     rate.NewLimiter(rate.Every(logInterval), logBurst),
		controls:  regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\pC`),
		logLine:   regexp.MustCompile(`^[\d.]+ [\d:.]+ \[ \d+ \] \{[^}]*\} <(\w+)> ((?:void DB::)?(\w*).*)`),
		errorCode: regexp.MustCompile(`Code: (\d+)\. `),
	}
}

// drain reads until the terminal closes. Of a long line it reads only the start.
func (o *output) drain(terminal io.Reader) {
	lines := bufio.NewReaderSize(terminal, maxLineBytes)
	for inLongLine := false; ; {
		line, more, err := lines.ReadLine()
		if err != nil {
			return
		}
		if !inLongLine {
			o.read(string(line))
		}
		inLongLine = more
	}
}

// lastProblem may be called once drain has returned.
func (o *output) lastProblem() problem { return o.last }

func (o *output) read(line string) {
	line = strings.TrimSpace(o.controls.ReplaceAllString(strings.ToValidUTF8(line, "?"), ""))
	line = strings.TrimPrefix(line, ":) ") // the prompt ends no line
	entry := o.logLine.FindStringSubmatch(line)
	if entry == nil {
		o.readPrompt(line)
		return
	}
	level, text, source := entry[1], entry[2], entry[3]
	switch fatal := level == "Fatal"; {
	case fatal && (o.crashed || strings.Contains(text, "#####")):
		return // after a banner, one line gives the cause; the rest is a stack trace with no symbols
	case fatal:
		o.crashed = true
	case answersClient(source):
		return
	case strings.Contains(text, "Temporarily pause scheduling of tasks"):
		return // idle tables taking turns in a small pool
	case strings.Contains(text, "MergeMutateSelectedEntry was not finalized"):
		return // a merge that a stop cut short
	case strings.Contains(text, "Removing temporary directory"):
		return // an insert that a crash cut short, and that was never acknowledged
	}
	o.last = o.parse(text)
	if level != "Fatal" && !o.limit.Allow() {
		o.skipped++
		return
	}
	log := o.log
	if o.skipped > 0 {
		log, o.skipped = log.With("skipped_before", o.skipped), 0
	}
	log.Warn("the engine reports a problem", "severity", level, "text", o.last.text)
}

// readPrompt takes what is not the log: stack traces, the prompt's answer, and the
// reason for a failed start.
func (o *output) readPrompt(line string) {
	if strings.HasPrefix(line, "Code: ") || strings.HasPrefix(line, loadFailure) {
		o.last = o.parse(line)
	}
	if ok := strings.HasSuffix(line, "Ok."); ok || o.previous == "Received exception:" {
		select {
		case o.listening <- ok:
		default:
		}
	}
	o.previous = line
}

func (o *output) parse(text string) problem {
	text, _, _ = strings.Cut(text, ", Stack trace")
	p := problem{text: text}
	if m := o.errorCode.FindStringSubmatch(text); m != nil {
		p.code, _ = strconv.Atoi(m[1]) // digits; too many of them match no code that we know
	}
	return p
}

// answersClient reports whether a logger only repeats what a client was told. Such lines
// come with every cancelled search, and they quote queries and rows.
func answersClient(source string) bool {
	return slices.Contains([]string{"executeQuery", "TCPHandler", "ServerErrorHandler", "Access", "AccessControl"}, source)
}
