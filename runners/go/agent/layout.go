package agent

// The number of fields in runtime.memRecordCycle, which starts with the objects allocated and freed. The runner writes
// this file anew from the source of the toolchain at hand.
const heaplightCountersPerCycle = 4
