package scoped_test

import (
	"testing"

	"example.com/programs/scoped"
)

func TestExternal(t *testing.T) { scoped.Orders(12) }

func BenchmarkExternal(b *testing.B) {
	scoped.Orders(1000)
	b.ResetTimer()
	scoped.Buffers(2 * b.N)
}
