package orders_test

import (
	"fmt"

	"example.com/shop/orders"
	"example.com/shop/prices"
)

func Example() {
	prices.Keep(9)
	fmt.Println("kept")
	// Output: kept
}

func ExampleBuffers() { orders.Buffers(1, 1) }
