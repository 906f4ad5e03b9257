//go:build !go1.21

package agent

import _ "unsafe" // For go:linkname.

//go:linkname heaplightSettings runtime.dbgvars
var heaplightSettings []heaplightSetting
