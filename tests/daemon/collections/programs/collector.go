// Collector makes garbage, and then prints what the runtime says of its own collections:
// how many there were, how many of them it forced, and the bytes that the last one found live.
package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

var kept, garbage []byte

func main() {
	kept = make([]byte, 20<<20)
	for i := 0; i < 200; i++ {
		garbage = make([]byte, 1<<20)
	}
	garbage = nil
	debug.SetGCPercent(-1)
	runtime.GC()
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	fmt.Println(stats.NumGC, stats.NumForcedGC, stats.HeapAlloc)
}
