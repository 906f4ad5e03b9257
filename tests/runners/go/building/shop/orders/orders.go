// Package orders has a test of each kind and for each way to end.
package orders

var last []byte

//go:noinline
func Buffers(count, size int) {
	for i := 0; i < count; i++ {
		last = make([]byte, size)
	}
}
