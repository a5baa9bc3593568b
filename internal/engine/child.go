package engine

import (
	"fmt"
	"os"
)

// childArgument marks the child, whose environment is kept empty of the parent's secrets.
const childArgument = "--run-as-engine"

// loadFailure starts the line by which the child reports a library that it cannot use.
const loadFailure = "Cannot load the library: "

// RunIfChild turns this process into the engine, and never returns, if Start launched
// it as one. Otherwise it does nothing. Call it first in main and in TestMain.
func RunIfChild() {
	if len(os.Args) != 3 || os.Args[1] != childArgument {
		return
	}
	// Paths are relative to the engine's folder, so its name never needs quoting.
	err := runLibrary(os.Args[2], []string{
		"clickhouse", "--interactive", "--disable_suggestion", "--history_file=history",
		"--config-file=" + serverFile, "--path=data", "--log-level=warning", "--logger.console=1",
		"--query", "SYSTEM START LISTEN TCP",
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, loadFailure+err.Error())
		os.Exit(1)
	}
	os.Exit(0)
}
