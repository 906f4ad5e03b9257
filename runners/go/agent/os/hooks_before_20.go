// Package agent is added to package os, to make up for what the runtime of Go 1.19 lacks.
package agent

import (
	"runtime"
	"syscall"
)

// HeaplightAtExit is called by Exit.
var HeaplightAtExit = func() {}

// That runtime forgets the rate in GODEBUG. The agent imports os, which so starts before any of the user's packages.
func init() {
	const setting = "memprofilerate="
	settings, _ := syscall.Getenv("GODEBUG")
	for start := len(settings) - len(setting); start >= 0; start-- {
		if settings[start:start+len(setting)] != setting {
			continue
		}
		rate := 0
		for i := start + len(setting); i < len(settings) && settings[i] != ','; i++ {
			rate = 10*rate + int(settings[i]-'0')
		}
		runtime.MemProfileRate = rate
		return
	}
}
