package agent

import _ "unsafe" // For go:linkname.

//go:linkname heaplightEnterSystemCall runtime.entersyscallblock
func heaplightEnterSystemCall()

//go:linkname heaplightLeaveSystemCall runtime.exitsyscall
func heaplightLeaveSystemCall()

//go:linkname heaplightOnSystemStack runtime.systemstack
func heaplightOnSystemStack(func())

//go:linkname heaplightAddIdleThreads runtime.incidlelocked
func heaplightAddIdleThreads(int32)

//go:linkname heaplightSleepThread runtime.usleep
func heaplightSleepThread(microseconds uint32)

var heaplightSleepMicroseconds uint32

// With time.Sleep, a timer would always be pending, and a program whose goroutines are all stuck would hang instead of
// reporting its deadlock. A thread that counts as idle hides nothing.
//
//go:nosplit
func heaplightSleep(nanoseconds uint64) {
	heaplightSleepMicroseconds = uint32(nanoseconds / 1000)
	heaplightEnterSystemCall()
	heaplightOnSystemStack(heaplightSleepAsIdle)
	heaplightLeaveSystemCall()
}

func heaplightSleepAsIdle() {
	heaplightAddIdleThreads(1)
	heaplightSleepThread(heaplightSleepMicroseconds)
	heaplightAddIdleThreads(-1)
}
