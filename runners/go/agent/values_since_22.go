//go:build go1.22

package agent

import _ "unsafe" // For go:linkname.

//go:linkname heaplightValueAt runtime.pcdatavalue
func heaplightValueAt(function heaplightFunction, table uint32, address uintptr) int32
