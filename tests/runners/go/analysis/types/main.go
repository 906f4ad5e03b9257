// Prints each record of its heap profile that sites.go made: the line, the block's size and the stack.
package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
)

// loadBias is what the loader added to the executable's addresses.
func loadBias() uint64 {
	const atEntry, entryInHeader = 9, 24
	vector, _ := os.ReadFile("/proc/self/auxv")
	file, _ := os.ReadFile("/proc/self/exe")
	for binary.LittleEndian.Uint64(vector) != atEntry {
		vector = vector[16:]
	}
	return binary.LittleEndian.Uint64(vector[8:]) - binary.LittleEndian.Uint64(file[entryInHeader:])
}

func lineInSites(stack []uintptr) int {
	frames := runtime.CallersFrames(stack)
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasSuffix(frame.File, "/sites.go") {
			return frame.Line
		}
	}
	return 0
}

func main() {
	// The collector's own allocations would be charged to the line that set it off.
	debug.SetGCPercent(-1)
	runtime.MemProfileRate = 1
	for i := 0; i < 16; i++ {
		allocate(1000 + i)
	}
	runtime.MemProfileRate = 0
	runtime.GC()
	runtime.GC()
	records := make([]runtime.MemProfileRecord, 2000)
	count, _ := runtime.MemProfile(records, true)
	bias := loadBias()
	for _, record := range records[:count] {
		if line := lineInSites(record.Stack()); line != 0 {
			fmt.Print(line, " ", record.AllocBytes/record.AllocObjects)
			for _, address := range record.Stack() {
				fmt.Print(" ", uint64(address)-bias)
			}
			fmt.Println()
		}
	}
}
