// Package stock is a second package of the user's module.
package stock

type Item struct{ Count *int }

func New() *Item {
	return &Item{} // &Item{} escapes to the heap: it is returned
}
