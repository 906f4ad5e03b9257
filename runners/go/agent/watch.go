package agent

import (
	heaplightruntime "runtime"
	heaplightmetrics "runtime/metrics"
	heaplightsyscall "syscall"
	_ "unsafe" // For go:linkname.
)

//go:linkname heaplightNanotime runtime.nanotime
func heaplightNanotime() int64

//go:linkname heaplightRuntimeStart runtime.runtimeInitTime
var heaplightRuntimeStart int64

func heaplightNow() uint64 { return uint64(heaplightNanotime()) }

const (
	heaplightHeapBytes = iota
	heaplightHeapObjects
	heaplightHeapGoal
	heaplightCycles
	heaplightTinyObjects
)

var heaplightSamples = [...]heaplightmetrics.Sample{
	heaplightHeapBytes:   {Name: "/memory/classes/heap/objects:bytes"},
	heaplightHeapObjects: {Name: "/gc/heap/objects:objects"},
	heaplightHeapGoal:    {Name: "/gc/heap/goal:bytes"},
	heaplightCycles:      {Name: "/gc/cycles/total:gc-cycles"},
	heaplightTinyObjects: {Name: "/gc/heap/tiny/allocs:objects"},
}

var (
	heaplightPageCounts int // The descriptor of /proc/self/statm.
	heaplightScratch    [128]byte
)

func heaplightPrepareGauges() {
	heaplightPageCounts = heaplightOpen("/proc/self/statm", heaplightsyscall.O_RDONLY)
	// Only the first reading allocates.
	heaplightReadGauges()
}

func heaplightReadGauges() { heaplightmetrics.Read(heaplightSamples[:]) }

func heaplightGauge(index int) uint64 {
	if value := heaplightSamples[index].Value; value.Kind() == heaplightmetrics.KindUint64 {
		return value.Uint64()
	}
	return 0
}

func heaplightResidentPages() (pages uint64) {
	size, _ := heaplightsyscall.Pread(heaplightPageCounts, heaplightScratch[:], 0)
	for i, field := 0, 0; i < size && field < 2; i++ {
		if heaplightScratch[i] == ' ' {
			field++
		} else if field == 1 {
			pages = 10*pages + uint64(heaplightScratch[i]-'0')
		}
	}
	return pages
}

func heaplightSendGauges() {
	heaplightReadGauges()
	heaplightUsual.send(heaplightGauges, heaplightNow(), heaplightGauge(heaplightHeapBytes),
		heaplightGauge(heaplightHeapObjects), heaplightGauge(heaplightHeapGoal), heaplightResidentPages(),
		heaplightGauge(heaplightTinyObjects))
}

const heaplightMillisecond = 1000 * 1000

// By its name the runtime takes this goroutine for one of its own, which no count, trace or check for leaks includes.
//
//go:linkname heaplightWatch runtime.heaplightWatch
func heaplightWatch() {
	// The part of a processor that refreshing may take, however many stacks there are.
	const timePerWork = 100
	var since, nextRefresh uint64
	for {
		heaplightLock.Lock()
		now := heaplightNow()
		if !heaplightRecording || since == 0 {
			since = now
		}
		heaplightObey()
		if heaplightRecording {
			heaplightSendGauges()
		}
		if heaplightRecording && heaplightRefreshes && now >= nextRefresh {
			start := heaplightNow()
			heaplightUsual.sendCounts(heaplightRefresh)
			usual := heaplightClamp((now-since)/4, 5*heaplightMillisecond, 200*heaplightMillisecond)
			nextRefresh = now + heaplightClamp(timePerWork*(heaplightNow()-start), usual, 2000*heaplightMillisecond)
		}
		heaplightLock.Unlock()
		heaplightSleep(heaplightClamp((now-since)/100, heaplightMillisecond, 25*heaplightMillisecond))
	}
}

func heaplightClamp(value, least, most uint64) uint64 {
	if value < least {
		return least
	}
	if value > most {
		return most
	}
	return value
}

func heaplightObey() {
	const collect, prepareToStop = 'c', 'p'
	if size, _ := heaplightsyscall.Read(heaplightOrder.controls, heaplightScratch[:1]); size != 1 {
		return
	}
	control := heaplightScratch[0]
	time := heaplightNow()
	if heaplightRecording {
		reason := uint64(heaplightRefresh)
		if control == collect || control == prepareToStop {
			heaplightruntime.GC()
			reason = heaplightAfterCollection
		}
		if heaplightRefreshes || control == prepareToStop {
			heaplightUsual.sendCounts(reason)
		}
	}
	heaplightUsual.send(heaplightObeyed, time, uint64(control))
}
