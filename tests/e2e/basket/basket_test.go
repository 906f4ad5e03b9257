//go:build priced

// Only the editor's settings give this file's tag.

package basket

import (
	"runtime"
	"testing"
)

func TestFill(t *testing.T) {
	Fill(7)
	t.Run("large", func(t *testing.T) {
		t.Run("and collected", func(t *testing.T) {
			Fill(4000)
			runtime.GC()
		})
	})
	t.Run("small", func(t *testing.T) {
		Fill(10)
	})
}

func BenchmarkFill(b *testing.B) {
	for i := 0; i < b.N; i++ {
		Fill(4)
	}
}
