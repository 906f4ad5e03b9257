// Package basket is the Go root of the workspace under test.
package basket

// Item takes 64 bytes, which is a size class.
type Item struct{ Prices [8]int }

// Fill makes items that outlive it.
//
//go:noinline
func Fill(count int) []*Item {
	items := make([]*Item, count)
	for i := range items {
		items[i] = &Item{}
	}
	return items
}
