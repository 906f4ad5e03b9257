package agent

import (
	heaplightsyscall "syscall"
	_ "unsafe" // For go:linkname.
)

// The handlers that were there before Go's. The runtime calls one of these only once it has decided to die of the
// signal, so a program that asks for the signal, or ignores it, notices nothing.
//
//go:linkname heaplightEarlierHandlers runtime.fwdSig
var heaplightEarlierHandlers [65]uintptr

//go:linkname heaplightDieFromSignal runtime.dieFromSignal
func heaplightDieFromSignal(signal uint32)

var heaplightIsDead bool

func heaplightHearFatalSignals() {
	heaplightHearSignal(heaplightsyscall.SIGHUP, heaplightOnHangUp)
	heaplightHearSignal(heaplightsyscall.SIGINT, heaplightOnInterrupt)
	heaplightHearSignal(heaplightsyscall.SIGTERM, heaplightOnTerminate)
}

func heaplightHearSignal(signal heaplightsyscall.Signal, handler func()) {
	if heaplightEarlierHandlers[signal] == 0 {
		heaplightEarlierHandlers[signal] = heaplightEntryOf(handler)
	}
}

// These are called as C functions are, so they can neither read an argument nor return.
func heaplightOnHangUp()    { heaplightDie(heaplightsyscall.SIGHUP) }
func heaplightOnInterrupt() { heaplightDie(heaplightsyscall.SIGINT) }
func heaplightOnTerminate() { heaplightDie(heaplightsyscall.SIGTERM) }

func heaplightDie(signal heaplightsyscall.Signal) {
	heaplightSendLastCounts()
	heaplightEarlierHandlers[signal] = 0
	heaplightDieFromSignal(uint32(signal))
}

// heaplightSendLastCounts may run in a signal handler, or with the world frozen.
func heaplightSendLastCounts() {
	if heaplightIsDead || !heaplightRecording {
		return
	}
	heaplightIsDead = true
	heaplightDying.newestBucket = heaplightUsual.newestBucket
	heaplightDying.sendCounts(heaplightAtDeath)
}
