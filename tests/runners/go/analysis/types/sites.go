// A comment of the form "types: A | B" names all that its line allocates.
// Code that is shared among type arguments knows some types only by shape, and there the shape is what is written.
// Pointer-free values under 16 bytes share blocks, of which only the first is recorded, so those are made in loops.
package main

import (
	"fmt"
	"strings"
)

type order struct {
	next   *order
	fields [5]int64
}

type (
	cents       int64
	label       string
	index       map[string]*order
	node[T any] struct {
		next  *node[T]
		value T
	}
)

func (c cents) String() string { return "" }
func (o *order) touch()        { o.fields[0]++ }

var (
	kept     *order
	orders   []order
	bytes    []byte
	runes    []rune
	text     string
	anything any
	stringer fmt.Stringer
	action   func()
	byName   index
	counts   map[int]int
	queue    chan *order
	numbers  *[4]int
)

func allocate(n int) {
	values(n)
	slices(n)
	maps(n)
	boxes(n)
	texts(n)
	branches(n)
	generics(n)
}

func inlined() *order {
	return &order{} // types: main.order
}

//go:noinline
func values(n int) {
	kept = new(order)         // types: main.order
	kept = &order{next: kept} // types: main.order
	kept = inlined()
	moved := [4]int{n} // types: [4]int
	numbers = &moved
	local := kept
	action = func() { local.fields[0] = int64(n) } // types: closure
	action = kept.touch                            // types: closure
	queue = make(chan *order, n)                   // types: chan *main.order
}

//go:noinline
func slices(n int) {
	bytes = make([]byte, n)   // types: []byte
	orders = make([]order, n) // types: []main.order
	orders = nil
	for i := 0; i < 20; i++ {
		orders = append(orders, order{}) // types: []main.order
	}
	orders = []order{{}, {}} // types: [2]main.order
}

//go:noinline
func maps(n int) {
	counts = make(map[int]int, n) // types: map[int]int
	counts = map[int]int{}        // types: map header
	for i := 0; i < 2*n; i++ {
		counts[i] = i // types: map[int]int
	}
	byName = make(index, n) // types: main.index
}

//go:noinline
func take(value any) { anything = value }

//go:noinline
func give(n int) any {
	return uint32(n) // types: uint32
}

//go:noinline
func boxes(n int) {
	anything = *kept // types: main.order
	for i := 0; i < 8; i++ {
		anything = n // types: int
	}
	for i := 0; i < 8; i++ {
		stringer = cents(n) // types: main.cents
	}
	for i := 0; i < 8; i++ {
		take(float64(n)) // types: float64
	}
	for i := 0; i < 8; i++ {
		give(n)
	}
	text = "text"
	anything = label(text) // types: boxed main.label
	anything = bytes       // types: boxed []byte
}

//go:noinline
func texts(n int) {
	text = string(bytes) // types: string
	text += "!"          // types: string
	bytes = []byte(text) // types: []byte
	runes = []rune(text) // types: []rune
	text = string(runes) // types: string
	var builder strings.Builder
	builder.Grow(n) // types: []byte
	text = builder.String()
}

//go:noinline
func branches(n int) {
	switch n % 8 {
	case 0:
		anything = new([16]byte) // types: [16]byte
	case 1:
		anything = new([3]any) // types: [3]any
	case 2:
		anything = new([3]string) // types: [3]string
	case 3:
		anything = new(order) // types: main.order
	case 4:
		anything = new([6]int) // types: [6]int
	case 5:
		anything = new([6]uint) // types: [6]uint
	case 6:
		anything = new([]int) // types: []int
	case 7:
		anything = new(error) // types: error
	}
}

//go:noinline
func grow[T any](n int) []T {
	return make([]T, n) // types: []main.order | []*main.order | []*int
}

//go:noinline
func growAgain[T any](n int) int { return len(grow[T](n)) }

//go:noinline
func push[T any](head *node[T]) *node[T] {
	return &node[T]{next: head} // types: main.node[go.shape.string]
}

//go:noinline
func generics(n int) {
	grow[order](n)
	// These two share their code.
	grow[*order](n)
	growAgain[*int](n)
	push[string](nil)
}
