//go:build slow

package orders

import (
	"testing"

	"example.com/shop/prices"
)

func TestTagged(t *testing.T) { prices.Keep(10) }
