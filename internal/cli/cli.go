// Package cli holds the commands that are clients of the HTTP API: login, send, search, tail, export and sql.
//
// Each is a kong command with a Run method. The root passes its arguments through Args
// before kong parses them. Nothing that a log line or a server says reaches the terminal
// as a control character, and that includes the errors that Run returns.
package cli

import (
	"io"
	"slices"
	"strings"
)

// Streams are a command's standard input, output and error.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Args moves the words of a query behind "--". Otherwise kong would read -health, which
// leaves out a word, as the flags -h, -e and so on. Other commands pass unchanged.
func Args(args []string) []string {
	if len(args) == 0 || !slices.Contains([]string{"search", "tail", "export"}, args[0]) {
		return args
	}
	flags, words := []string{args[0]}, []string{"--"}
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			words, i = append(words, args[i+1:]...), len(args)
		case arg == "-h" || arg == "--help" || arg == "--bom":
			flags = append(flags, arg)
		case !strings.HasPrefix(arg, "--"):
			words = append(words, arg)
		case strings.Contains(arg, "=") || i+1 == len(args) || strings.HasPrefix(args[i+1], "--"):
			flags = append(flags, arg)
		default: // every other flag of these commands takes a value
			i++
			flags = append(flags, arg+"="+args[i])
		}
	}
	return append(flags, words...)
}
