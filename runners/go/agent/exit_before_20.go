//go:build !go1.20

package agent

import heaplightos "os"

// This runtime has no hook for an exit, so the runner adds one to package os.
func heaplightAtExit(hook func()) { heaplightos.HeaplightAtExit = hook }
