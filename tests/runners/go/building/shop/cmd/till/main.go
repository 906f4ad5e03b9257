// Till prints its arguments, and exits with their count.
package main

import (
	"fmt"
	"os"

	"example.com/shop/prices"
)

func main() {
	prices.Keep(20)
	fmt.Println(prices.Edition, os.Args[1:])
	os.Exit(len(os.Args) - 1)
}
