// Package shop has, after each line on which a value escapes, what is said of it.
package shop

import (
	"io"

	"example.com/shop/stock"
)

var (
	kept   *stock.Item
	action func()
)

func Keep() {
	kept = &stock.Item{Count: nil} // &stock.Item{...} escapes to the heap: it is assigned to the global kept
	kept = stock.New()             // &stock.Item{} escapes to the heap: it is assigned to the global kept
}

func Share(queue chan *int, item *stock.Item, all []*int, out io.Writer) int {
	sent := 1 // sent escapes to the heap: it is sent on a channel
	queue <- &sent
	count := 2 // count escapes to the heap: it is stored in item.Count
	item.Count = &count
	out.Write(make([]byte, 8))        // make([]byte, 8) escapes to the heap: it is passed to out.Write
	return len(append(all, new(int))) // new(int) escapes to the heap: it is appended to a slice
}

func Capture() {
	calls := 0                  // calls escapes to the heap: it is captured by a closure that escapes
	action = func() { calls++ } // func literal escapes to the heap: it is assigned to the global action
}

func Outlive(n int) int {
	var last *int
	for n > 0 {
		n--
		copied := n // copied escapes to the heap: it is assigned to last, which outlives it
		last = &copied
	}
	var large [20 << 20]byte // large escapes to the heap: it is too large for the stack
	return *last + int(large[n])
}

func Stay() any {
	local := &stock.Item{}
	if local.Count == nil {
		return "constant"
	}
	return nil
}
