// Package agent runs inside a profiled Go program. Its files are compiled as part of the user's own package, so every
// name here starts with "heaplight", imports too, and the language is that of the oldest go.mod.
//
// While it records, it allocates nothing: a test that counts its own allocations must see the same number as ever.
package agent

import (
	heaplightruntime "runtime"
	heaplightstrconv "strconv"
	heaplightstrings "strings"
	heaplightsync "sync"
	heaplightsyscall "syscall"
)

// What the runner asks for. recording/agent_link.cpp writes it.
var heaplightOrder struct {
	isGiven    bool
	controls   int    // A descriptor.
	rate       int    // For runtime.MemProfileRate.
	test       string // A top-level function; empty for a program.
	warmUps    int
	iterations int // Those of a benchmark's measured round; 0 if every round is measured.
}

var (
	heaplightLock      heaplightsync.Mutex // Guards the next two, heaplightUsual and the gauges.
	heaplightRecording bool
	heaplightRefreshes bool // Whether what is counted so far is sure to be kept.
	heaplightMemStats  heaplightruntime.MemStats
)

// A variable, and in the package's first file, so that it comes before the package's own.
var _ = heaplightStart()

func heaplightStart() bool {
	const variable = "HEAPLIGHT_GO_AGENT"
	text, _ := heaplightsyscall.Getenv(variable)
	fields := heaplightstrings.SplitN(text, "\n", 7)
	if len(fields) < 6 {
		return false
	}
	heaplightsyscall.Unsetenv(variable)
	if len(fields) == 7 {
		heaplightsyscall.Setenv("GODEBUG", fields[6])
	} else {
		heaplightsyscall.Unsetenv("GODEBUG")
	}

	heaplightReports = heaplightOpen(fields[0], heaplightsyscall.O_WRONLY|heaplightsyscall.O_APPEND)
	if heaplightReports < 0 {
		// The linker turns profiling off in a program that has no way to read the profile.
		heaplightruntime.MemProfile(nil, false)
		return false
	}
	order := &heaplightOrder
	order.isGiven = true
	order.controls = heaplightOpen(fields[1], heaplightsyscall.O_RDONLY)
	order.rate, _ = heaplightstrconv.Atoi(fields[2])
	order.test = fields[3]
	order.warmUps, _ = heaplightstrconv.Atoi(fields[4])
	order.iterations, _ = heaplightstrconv.Atoi(fields[5])

	// Before Go 1.24, the distance to the first sample was drawn at the default rate, and only a sample ends it.
	rate := heaplightruntime.MemProfileRate
	heaplightSetRate(1)
	heaplightSetRate(rate)

	heaplightGreet()
	heaplightPrepareGauges()
	heaplightHearRuntime()
	heaplightHearFatalSignals()
	heaplightAtExit(heaplightEnd)
	if order.test == "" {
		heaplightRecording, heaplightRefreshes = true, true
		heaplightUsual.send(heaplightBegan, uint64(heaplightRuntimeStart), 0)
		heaplightSendGauges()
	}
	go heaplightWatch()
	return true
}

func heaplightOpen(path string, mode int) int {
	descriptor, err := heaplightsyscall.Open(path, mode|heaplightsyscall.O_CLOEXEC, 0)
	if err != nil {
		return -1
	}
	return descriptor
}

// heaplightGreet tells the runner where the executable was loaded, and where the runtime's source was.
func heaplightGreet() {
	const programEntry = 9 // AT_ENTRY
	var vector [128]uintptr
	var entry uintptr
	if file := heaplightOpen("/proc/self/auxv", heaplightsyscall.O_RDONLY); file >= 0 {
		heaplightsyscall.Read(file, heaplightBytesOf(&vector))
		heaplightsyscall.Close(file)
	}
	for i := 0; i < len(vector) && vector[i] != 0; i += 2 {
		if vector[i] == programEntry {
			entry = vector[i+1]
		}
	}
	file := heaplightPlaceOf(heaplightEntryOf(heaplightruntime.GC)).file
	heaplightUsual.open(heaplightStarted, 2, len(file))
	heaplightUsual.word(uint64(entry))
	heaplightUsual.text(file)
	heaplightUsual.flush()
}

// heaplightBegin starts a recording. Nothing from before it has a record in the runtime's profile, so neither has its
// being freed.
func heaplightBegin(refreshes bool) {
	heaplightLock.Lock()
	defer heaplightLock.Unlock()
	heaplightSendOlderGoroutines()
	// This takes from each processor its half-filled block of tiny objects, in which the first ones would go unseen.
	heaplightruntime.ReadMemStats(&heaplightMemStats)
	heaplightUsual.sendCounts(heaplightDiscard)
	heaplightRecording, heaplightRefreshes = true, refreshes
	heaplightReadGauges()
	heaplightUsual.send(heaplightBegan, heaplightNow(), heaplightGauge(heaplightCycles))
	heaplightSendGauges()
	heaplightSetRate(heaplightOrder.rate)
}

// heaplightEnd ends the recording, with a collection, so that what is still in use is known.
func heaplightEnd() {
	heaplightLock.Lock()
	defer heaplightLock.Unlock()
	if !heaplightRecording {
		return
	}
	rate := heaplightruntime.MemProfileRate
	heaplightSetRate(0)
	heaplightSendGauges()
	heaplightUsual.send(heaplightEnded, heaplightNow(), heaplightGauge(heaplightCycles), uint64(rate))
	heaplightruntime.GC()
	heaplightSendGauges()
	heaplightUsual.sendCounts(heaplightAfterCollection)
	heaplightRecording = false
}

var heaplightBait *[4]uintptr

func heaplightSetRate(rate int) {
	if heaplightruntime.MemProfileRate == rate {
		return
	}
	heaplightruntime.MemProfileRate = rate
	// The runtime samples the first allocation after a change, whatever the new rate. Let it be one of the agent's.
	heaplightBait = new([4]uintptr)
}

// heaplightLeaveMain is deferred by main.
func heaplightLeaveMain() {
	var callers [1]uintptr
	heaplightruntime.Callers(2, callers[:])
	if heaplightPlaceOf(callers[0]-1).function != "runtime.Goexit" {
		heaplightEnd()
	}
}
