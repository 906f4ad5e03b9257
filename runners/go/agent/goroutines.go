package agent

import heaplightruntime "runtime"

// heaplightSendOlderGoroutines names the function of each goroutine that is there before the test. The profile does
// not tell goroutines apart, so the runner can only warn of these.
func heaplightSendOlderGoroutines() {
	const room = 16
	records := make([]heaplightruntime.StackRecord, heaplightruntime.NumGoroutine()+room)
	// The count that it returns may be one too low, while the goroutine that runs finalizers has yet to start.
	heaplightruntime.GoroutineProfile(records)
	for _, record := range records {
		if stack := record.Stack(); len(stack) >= 2 && len(stack) < len(record.Stack0) {
			function := heaplightClip(heaplightPlaceOf(stack[len(stack)-2] - 1).function)
			heaplightUsual.open(heaplightOlderGoroutine, 1, len(function))
			heaplightUsual.text(function)
		}
	}
}
