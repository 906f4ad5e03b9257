//go:build go1.20 && !go1.23

package agent

import _ "unsafe" // For go:linkname.

//go:linkname heaplightAddExitHook runtime.addExitHook
func heaplightAddExitHook(hook func(), onFailureToo bool)

func heaplightAtExit(hook func()) { heaplightAddExitHook(hook, true) }
