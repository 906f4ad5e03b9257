package agent

import (
	heaplightunsafe "unsafe"
)

// runtime.CallersFrames allocates, which a crashing program cannot. These are the tables that it reads.

type heaplightFunction struct {
	record *heaplightFunctionRecord
	module *heaplightModule
}

type heaplightModule struct {
	_     uintptr
	names []byte
}

//go:linkname heaplightFindFunction runtime.findfunc
func heaplightFindFunction(address uintptr) heaplightFunction

//go:linkname heaplightLineOf runtime.funcline1
func heaplightLineOf(function heaplightFunction, address uintptr, strict bool) (string, int32)

//go:linkname heaplightFunctionData runtime.funcdata
func heaplightFunctionData(function heaplightFunction, table uint8) *[1 << 20]heaplightInlinedCall

type heaplightSourcePlace struct {
	function, file     string
	line, functionLine int32
	isInlined          uint64
}

// heaplightPlaceOf gives the innermost function at an address. In the runtime's stacks, each function that others
// were inlined into has an address of its own.
func heaplightPlaceOf(address uintptr) (place heaplightSourcePlace) {
	const inlinedCallIndexes, inlinedCalls = 2, 3
	function := heaplightFindFunction(address)
	if function.record == nil {
		return place
	}
	place.file, place.line = heaplightLineOf(function, address, false)
	name := function.record.name
	place.functionLine = function.record.firstLine()
	if calls := heaplightFunctionData(function, inlinedCalls); calls != nil {
		if index := heaplightValueAt(function, inlinedCallIndexes, address); index >= 0 {
			name, place.functionLine, place.isInlined = calls[index].name, calls[index].firstLine(), 1
		}
	}
	end := name
	for function.module.names[end] != 0 {
		end++
	}
	place.function = heaplightAsString(function.module.names[name:end])
	return place
}

func heaplightAsString(bytes []byte) string { return *(*string)(heaplightunsafe.Pointer(&bytes)) }

func heaplightEntryOf(function func()) uintptr {
	return **(**uintptr)(heaplightunsafe.Pointer(&function))
}
