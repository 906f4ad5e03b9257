package agent

import (
	heaplightruntime "runtime"
	heaplightunsafe "unsafe"
)

// All that the runtime prints passes through here, piece by piece and under its print lock. That is how the agent gets
// the collector's trace whole, and how it learns of a crash in any goroutine.

//go:linkname heaplightWriteOverride runtime.overrideWrite
var heaplightWriteOverride func(descriptor uintptr, data heaplightunsafe.Pointer, size int32) int32

//go:linkname heaplightWrite runtime.write1
//go:noescape
func heaplightWrite(descriptor uintptr, data heaplightunsafe.Pointer, size int32) int32

//go:linkname heaplightPanicking runtime.panicking
var heaplightPanicking uint32

// The trace rounds its figures. They are whole in these, somewhere: the runner finds them, and checks them against it.
//
//go:linkname heaplightCollectorWork runtime.work
var heaplightCollectorWork uint64

//go:linkname heaplightCollectorPace runtime.gcController
var heaplightCollectorPace uint64

// One of GODEBUG's.
type heaplightSetting struct {
	name  string
	value *int32
}

var heaplightTrace struct {
	isUsersToo bool
	length     int // Of the line so far; 0 outside one.
	line       [512]byte
	callers    [12]uintptr
	writer     heaplightWriter
}

func heaplightHearRuntime() {
	heaplightWriteOverride = heaplightOnWrite
	for _, setting := range heaplightSettings {
		if setting.name != "gctrace" {
			continue
		}
		if heaplightTrace.isUsersToo = *setting.value > 0; !heaplightTrace.isUsersToo {
			*setting.value = 1
		}
	}
}

// The runtime also writes to wake its poller, from places where the stack cannot grow.
//
//go:nosplit
func heaplightOnWrite(descriptor uintptr, data heaplightunsafe.Pointer, size int32) int32 {
	if descriptor == 2 && heaplightHear(data, size) && !heaplightTrace.isUsersToo {
		return size
	}
	return heaplightWrite(descriptor, data, size)
}

// heaplightHear reports whether the piece is part of the trace.
func heaplightHear(data heaplightunsafe.Pointer, size int32) bool {
	if heaplightPanicking != 0 {
		heaplightSendLastCounts()
		return false
	}
	if size <= 0 {
		return false
	}
	trace := &heaplightTrace
	piece := heaplightAsString((*[1 << 30]byte)(data)[:size:size])
	if trace.length == 0 {
		if piece == "GC forced\n" {
			return heaplightIsCalledBy("runtime.forcegchelper")
		}
		if piece != "gc " || !heaplightIsCalledBy("runtime.gcMarkTermination") {
			return false
		}
	}
	trace.length += heaplightCopy(trace.line[trace.length:], piece)
	if piece[size-1] == '\n' {
		trace.writer.sendTraceLine(heaplightAsString(trace.line[:trace.length]))
		trace.length = 0
	}
	return true
}

func (w *heaplightWriter) sendTraceLine(line string) {
	work := (*[128]uint64)(heaplightunsafe.Pointer(&heaplightCollectorWork))
	pace := (*[32]uint64)(heaplightunsafe.Pointer(&heaplightCollectorPace))
	w.open(heaplightTraceLine, 2+len(work)+len(pace), len(line))
	w.word(uint64(heaplightRuntimeStart))
	w.text(line)
	for _, word := range work {
		w.word(word)
	}
	for _, word := range pace {
		w.word(word)
	}
	w.flush()
}

// The program's own print and println come the same way.
func heaplightIsCalledBy(function string) bool {
	callers := heaplightTrace.callers[:]
	for _, address := range callers[:heaplightruntime.Callers(2, callers)] {
		if heaplightPlaceOf(address-1).function == function {
			return true
		}
	}
	return false
}
