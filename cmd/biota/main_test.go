package main

import "testing"

func TestOnlyRightUsageOfHelpAndCompletionSucceeds(t *testing.T) {
	saveRun(t, "help", 0, "convert")
	saveRun(t, "help show", 0, "show FILE")
	saveRun(t, "completion bash", 0, "bash completion")
	saveRun(t, "--version", 0, "biota version")
	saveRun(t, "help nope", 2, `unknown command "nope"`)
	saveRun(t, "completion nope", 2, `unknown command "nope"`)
	saveRun(t, "completion", 2, "name a shell")
}
