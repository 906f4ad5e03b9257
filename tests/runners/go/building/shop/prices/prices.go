// Package prices allocates a known number of objects.
package prices

type Price struct {
	next  *Price
	cents [5]int64
}

var kept *Price

// Edition is for the linker's -X to set.
var Edition = "plain"

//go:noinline
func Keep(count int) {
	for i := 0; i < count; i++ {
		kept = &Price{next: kept}
	}
}
