package agent

import (
	heaplightstrings "strings"
	heaplighttesting "testing"
	_ "unsafe" // For go:linkname.
)

// A benchmark is recorded just while its timer runs, in its measured round. That is what -benchmem counts.

// One call of a benchmark's function by package testing.
type heaplightRound struct {
	benchmark  *heaplighttesting.B
	parent     *heaplightRound
	isMeasured bool
	isRecorded bool // A warm-up is measured, but not recorded.
}

var (
	heaplightCurrentRound   *heaplightRound
	heaplightMeasuredRounds = map[string]int{}
)

//go:linkname heaplightEnterRound heaplight.enterRound
func heaplightEnterRound(b *heaplighttesting.B) bool {
	parent := heaplightCurrentRound
	if !heaplightOrder.isGiven || b == nil || parent != nil && parent.benchmark == b {
		return false
	}
	if name := b.Name(); name != heaplightOrder.test && !heaplightstrings.HasPrefix(name, heaplightOrder.test+"/") {
		return false
	}
	if parent == nil {
		heaplightTell(heaplightTestBegan, 0)
	} else if parent.isRecorded {
		// A benchmark that runs others is not measured itself.
		parent.isRecorded = false
		heaplightDiscardSoFar()
		heaplightEnd()
	}
	heaplightCurrentRound = &heaplightRound{benchmark: b, parent: parent}
	if heaplightOrder.iterations == 0 || b.N == heaplightOrder.iterations {
		heaplightCurrentRound.measure()
	}
	return true
}

func (r *heaplightRound) measure() {
	r.isMeasured = true
	heaplightMeasuredRounds[r.benchmark.Name()]++
	if r.isRecorded = heaplightMeasuredRounds[r.benchmark.Name()] > heaplightOrder.warmUps; r.isRecorded {
		heaplightBegin(false)
	}
}

//go:linkname heaplightLeaveRound heaplight.leaveRound
func heaplightLeaveRound(wasEntered bool) {
	if !wasEntered {
		return
	}
	round := heaplightCurrentRound
	heaplightCurrentRound = round.parent
	if round.isRecorded {
		heaplightEnd()
		heaplightTell(heaplightOperations, uint64(round.benchmark.N))
	}
	if round.parent == nil {
		heaplightTell(heaplightTestEnded, 0)
	}
}

func heaplightDiscardSoFar() {
	heaplightLock.Lock()
	defer heaplightLock.Unlock()
	heaplightUsual.sendCounts(heaplightDiscard)
}

// heaplightRecordedRoundOf gives nil for anything but the benchmark that is being recorded.
func heaplightRecordedRoundOf(b interface{}) *heaplightRound {
	if round := heaplightCurrentRound; round != nil && round.isRecorded && b == interface{}(round.benchmark) {
		return round
	}
	return nil
}

//go:linkname heaplightResetTimer heaplight.resetTimer
func heaplightResetTimer(b interface{ ResetTimer() }) {
	b.ResetTimer()
	if heaplightRecordedRoundOf(b) != nil {
		heaplightDiscardSoFar()
	}
}

//go:linkname heaplightStopTimer heaplight.stopTimer
func heaplightStopTimer(b interface{ StopTimer() }) {
	b.StopTimer()
	if heaplightRecordedRoundOf(b) != nil {
		heaplightSetRate(0)
	}
}

//go:linkname heaplightStartTimer heaplight.startTimer
func heaplightStartTimer(b interface{ StartTimer() }) {
	if heaplightRecordedRoundOf(b) != nil {
		heaplightSetRate(heaplightOrder.rate)
	}
	b.StartTimer()
}

// heaplightEnterLoop comes before `for b.Loop()`, which makes the first round the measured one.
//
//go:linkname heaplightEnterLoop heaplight.enterLoop
func heaplightEnterLoop(b interface{}) {
	if round := heaplightCurrentRound; round == nil || b != interface{}(round.benchmark) {
		return
	} else if !round.isMeasured {
		round.measure()
	} else if round.isRecorded {
		heaplightDiscardSoFar()
	}
}

//go:linkname heaplightLeaveLoop heaplight.leaveLoop
func heaplightLeaveLoop(b interface{}) {
	if heaplightRecordedRoundOf(b) != nil {
		heaplightSetRate(0)
	}
}
