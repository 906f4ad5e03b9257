package shop

import "testing"

func TestKeep(t *testing.T) {
	count := 1 // count escapes to the heap: it is stored in kept.Count
	kept = nil
	kept.Count = &count
}
