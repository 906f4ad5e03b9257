package agent

import (
	heaplightruntime "runtime"
	heaplightatomic "sync/atomic"
	heaplightunsafe "unsafe"
)

// runtime.MemProfile tells only of the time up to the last collection, cuts stacks at 32 frames, and cannot be called
// from a crash. So the agent reads the runtime's own list, which has a bucket for each stack and size.
type heaplightRuntimeBucket struct {
	_     uintptr
	older *heaplightRuntimeBucket
	_, _  uintptr
	size  uintptr
	depth uintptr
	rest  [1 << 11]uintptr // The stack, and then the counters of each cycle.
}

// Those that are published, and three that wait for a collection.
const heaplightCyclesPerBucket = 4

//go:linkname heaplightNewestBucket runtime.mbuckets
var heaplightNewestBucket heaplightunsafe.Pointer

// The runtime holds it while it moves counts from one cycle to another.
//
//go:linkname heaplightProfileLock runtime.profMemActiveLock
var heaplightProfileLock uintptr

//go:linkname heaplightRuntimeLock runtime.lock
func heaplightRuntimeLock(*uintptr)

//go:linkname heaplightRuntimeUnlock runtime.unlock
func heaplightRuntimeUnlock(*uintptr)

// Why counts are sent.
const (
	heaplightRefresh = iota
	heaplightDiscard // What was allocated since the counts before is no part of the profile.
	heaplightAfterCollection
	heaplightAtDeath
)

func (w *heaplightWriter) sendCounts(reason uint64) {
	var newest *heaplightRuntimeBucket
	if reason == heaplightAtDeath {
		// Under the race detector, an atomic operation needs a goroutine.
		newest = (*heaplightRuntimeBucket)(heaplightNewestBucket)
	} else {
		newest = (*heaplightRuntimeBucket)(heaplightatomic.LoadPointer(&heaplightNewestBucket))
	}
	for bucket := newest; bucket != nil && bucket.id() != w.newestBucket; bucket = bucket.older {
		w.describe(bucket)
	}
	w.flush()
	w.newestBucket = newest.id()

	if reason != heaplightAtDeath {
		heaplightRuntimeLock(&heaplightProfileLock)
	}
	for bucket := newest; bucket != nil; bucket = bucket.older {
		var allocated, freed uintptr
		for cycle := uintptr(0); cycle < heaplightCyclesPerBucket; cycle++ {
			allocated += bucket.rest[bucket.depth+cycle*heaplightCountersPerCycle]
			freed += bucket.rest[bucket.depth+cycle*heaplightCountersPerCycle+1]
		}
		w.add(heaplightCount, uint64(bucket.id()), uint64(allocated), uint64(freed))
	}
	if reason != heaplightAtDeath {
		heaplightRuntimeUnlock(&heaplightProfileLock)
	}
	w.send(heaplightCounted, heaplightNow(), reason, uint64(heaplightruntime.MemProfileRate))
}

func (b *heaplightRuntimeBucket) id() uintptr { return uintptr(heaplightunsafe.Pointer(b)) }

func (w *heaplightWriter) describe(bucket *heaplightRuntimeBucket) {
	stack := bucket.rest[:bucket.depth]
	for _, address := range stack {
		slot := &w.placesSent[address%uintptr(len(w.placesSent))]
		if *slot == address {
			continue
		}
		*slot = address
		place := heaplightPlaceOf(address - 1)
		function, file := heaplightClip(place.function), heaplightClip(place.file)
		w.open(heaplightPlace, 6, len(function)+len(file))
		w.word(uint64(address))
		w.word(uint64(place.line))
		w.word(uint64(place.functionLine))
		w.word(place.isInlined)
		w.text(function)
		w.text(file)
	}
	w.open(heaplightBucket, 2+len(stack), 0)
	w.word(uint64(bucket.id()))
	w.word(uint64(bucket.size))
	for _, address := range stack {
		w.word(uint64(address))
	}
}

// The name of a generic function spells out its types, and has no bound.
func heaplightClip(text string) string {
	const most = 16 << 10
	if len(text) > most {
		return text[:most]
	}
	return text
}
