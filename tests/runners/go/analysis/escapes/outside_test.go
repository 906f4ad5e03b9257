package shop_test

var names map[*int]bool

func name() {
	names[new(int)] = true // new(int) escapes to the heap: it is used as a map's key
}
