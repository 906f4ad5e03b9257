//go:build go1.23

package agent

import _ "unsafe" // For go:linkname.

type heaplightExitHook struct {
	hook         func()
	onFailureToo bool
}

//go:linkname heaplightAddExitHook internal/runtime/exithook.Add
func heaplightAddExitHook(heaplightExitHook)

func heaplightAtExit(hook func()) { heaplightAddExitHook(heaplightExitHook{hook, true}) }
