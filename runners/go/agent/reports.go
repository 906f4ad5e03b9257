package agent

import (
	heaplightunsafe "unsafe"
)

// The kinds of message. recording/agent_link.h says what each holds.
const (
	heaplightStarted = iota + 1
	heaplightBegan
	heaplightEnded
	heaplightPlace
	heaplightBucket
	heaplightCount
	heaplightCounted
	heaplightGauges
	heaplightTraceLine
	heaplightObeyed
	heaplightOperations
	heaplightTestBegan
	heaplightTestEnded
	heaplightOlderGoroutine
)

// The descriptor of a file in memory. Each write appends whole messages, so writers need not take turns.
var heaplightReports int

// A heaplightWriter has no pointers and takes no lock, so it works where the runtime allows next to nothing.
type heaplightWriter struct {
	used         int
	buffer       [64 << 10]byte
	newestBucket uintptr          // It and all before it have been described.
	placesSent   [1 << 13]uintptr // By hash. One that is pushed out is merely sent again.
}

var heaplightUsual, heaplightDying heaplightWriter

// open starts a message of so many words and bytes of text. A text's length is one of the words.
func (w *heaplightWriter) open(kind, words, bytes int) {
	size := 8*words + bytes
	if w.used+8+size > len(w.buffer) {
		w.flush()
	}
	w.word(uint64(kind)<<32 | uint64(size))
}

func (w *heaplightWriter) word(value uint64) {
	*(*uint64)(heaplightunsafe.Pointer(&w.buffer[w.used])) = value
	w.used += 8
}

func (w *heaplightWriter) text(value string) {
	w.word(uint64(len(value)))
	w.used += heaplightCopy(w.buffer[w.used:], value)
}

func (w *heaplightWriter) add(kind int, words ...uint64) {
	w.open(kind, len(words), 0)
	for _, value := range words {
		w.word(value)
	}
}

func (w *heaplightWriter) send(kind int, words ...uint64) {
	w.add(kind, words...)
	w.flush()
}

func (w *heaplightWriter) flush() {
	heaplightWrite(uintptr(heaplightReports), heaplightunsafe.Pointer(&w.buffer), int32(w.used))
	w.used = 0
}

// The built-in copy always reports to the race detector, which knows nothing of the runtime's locks.
func heaplightCopy(to []byte, from string) (count int) {
	for ; count < len(to) && count < len(from); count++ {
		to[count] = from[count]
	}
	return count
}

func heaplightBytesOf(words *[128]uintptr) []byte {
	return (*[heaplightunsafe.Sizeof(*words)]byte)(heaplightunsafe.Pointer(words))[:]
}
