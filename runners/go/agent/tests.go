package agent

import (
	heaplighttesting "testing"
	_ "unsafe" // For go:linkname.
)

// The runner writes calls of these into the user's tests. Their symbols are the same whatever the package, so that
// external/hooks.go can name them.

var heaplightTestRuns int

// heaplightEnterTest is for a test or a fuzz target. The first cleanup runs last: after subtests, parallel ones too,
// and after a panic.
//
//go:linkname heaplightEnterTest heaplight.enterTest
func heaplightEnterTest(test heaplighttesting.TB) {
	if heaplightIsDue(test.Name()) {
		test.Cleanup(func() { heaplightLeaveFunction(true) })
		heaplightBegin(true)
	}
}

// heaplightEnterFunction is for an example, and for a test that has no name for its parameter.
//
//go:linkname heaplightEnterFunction heaplight.enterFunction
func heaplightEnterFunction(name string) bool {
	isDue := heaplightIsDue(name)
	if isDue {
		heaplightBegin(true)
	}
	return isDue
}

//go:linkname heaplightLeaveFunction heaplight.leaveFunction
func heaplightLeaveFunction(wasDue bool) {
	if wasDue {
		heaplightEnd()
		heaplightTell(heaplightTestEnded, 0)
	}
}

func heaplightIsDue(name string) bool {
	if !heaplightOrder.isGiven || name != heaplightOrder.test || heaplightRecording {
		return false
	}
	heaplightTestRuns++
	heaplightTell(heaplightTestBegan, 0)
	return heaplightTestRuns > heaplightOrder.warmUps
}

func heaplightTell(kind int, value uint64) {
	heaplightLock.Lock()
	defer heaplightLock.Unlock()
	heaplightUsual.send(kind, value)
}
