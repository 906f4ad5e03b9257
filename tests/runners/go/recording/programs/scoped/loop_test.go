//go:build go1.24

package scoped

import "testing"

func BenchmarkLoop(b *testing.B) {
	Orders(1000)
	for b.Loop() {
		Buffers(2)
	}
	Orders(1000)
}
