// Package scoped has tests whose allocations are known.
package scoped

type order struct {
	next   *order
	fields [5]int64
}

var (
	last  []byte
	kept  *order
	small *int32
	_     = Buffers(9)
)

// Buffers allocates blocks of 1,024 bytes, and keeps none.
//
//go:noinline
func Buffers(count int) bool {
	for i := 0; i < count; i++ {
		last = make([]byte, 1024)
	}
	last = nil
	return true
}

// Orders allocates blocks of 48 bytes, and keeps them all.
//
//go:noinline
func Orders(count int) {
	for i := 0; i < count; i++ {
		kept = newOrder(kept)
	}
}

func newOrder(next *order) *order { return &order{next: next} }

//go:noinline
func descend(depth int) {
	if depth == 0 {
		Orders(1)
		return
	}
	descend(depth - 1)
}
