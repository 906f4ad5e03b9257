// Package agent gives a package's external tests the hooks of the agent, which is among its internal ones.
package agent

import (
	heaplighttesting "testing"
	_ "unsafe" // For go:linkname.
)

//go:linkname heaplightEnterTest heaplight.enterTest
func heaplightEnterTest(test heaplighttesting.TB)

//go:linkname heaplightEnterFunction heaplight.enterFunction
func heaplightEnterFunction(name string) bool

//go:linkname heaplightLeaveFunction heaplight.leaveFunction
func heaplightLeaveFunction(wasDue bool)

//go:linkname heaplightEnterRound heaplight.enterRound
func heaplightEnterRound(b *heaplighttesting.B) bool

//go:linkname heaplightLeaveRound heaplight.leaveRound
func heaplightLeaveRound(wasEntered bool)

//go:linkname heaplightResetTimer heaplight.resetTimer
func heaplightResetTimer(b interface{ ResetTimer() })

//go:linkname heaplightStopTimer heaplight.stopTimer
func heaplightStopTimer(b interface{ StopTimer() })

//go:linkname heaplightStartTimer heaplight.startTimer
func heaplightStartTimer(b interface{ StartTimer() })

//go:linkname heaplightEnterLoop heaplight.enterLoop
func heaplightEnterLoop(b interface{})

//go:linkname heaplightLeaveLoop heaplight.leaveLoop
func heaplightLeaveLoop(b interface{})
