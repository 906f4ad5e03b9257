package orders

import (
	"reflect"
	"testing"

	"example.com/shop/prices"
)

// methodRunner runs the methods of a value as subtests, as testify does.
type methodRunner struct{}

var suite methodRunner

func (methodRunner) Run(t *testing.T, methods any) {
	value := reflect.ValueOf(methods)
	for i := 0; i < value.NumMethod(); i++ {
		t.Run(value.Type().Method(i).Name, func(*testing.T) { value.Method(i).Call(nil) })
	}
}

type Stock struct{}

func (s *Stock) TestCounts()   { prices.Keep(13) }
func (s *Stock) TestRestocks() { prices.Keep(14) }
