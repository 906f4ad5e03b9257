//go:build !go1.22

package agent

import _ "unsafe" // For go:linkname.

//go:linkname heaplightCachedValueAt runtime.pcdatavalue
func heaplightCachedValueAt(function heaplightFunction, table uint32, address, cache uintptr) int32

func heaplightValueAt(function heaplightFunction, table uint32, address uintptr) int32 {
	return heaplightCachedValueAt(function, table, address, 0)
}
