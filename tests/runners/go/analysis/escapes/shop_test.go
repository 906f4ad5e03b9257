package shop

import "testing"

func TestKeep(t *testing.T) {
	count := 1 // count escapes to the heap: it is stored in kept.Count
	Keep()
	kept.Count = &count
}
