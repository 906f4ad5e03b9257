package orders

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/shop/prices"
)

func TestMain(m *testing.M) {
	prices.Keep(1000)
	os.Exit(m.Run())
}

func TestTable(t *testing.T) {
	for _, row := range []struct {
		name  string
		count int
	}{
		{"a+b (small)", 3},
		{"aab small", 50},
		{"aab small", 51},
		{"x|y/[z]\t\x01é", 52},
	} {
		t.Run(row.name, func(t *testing.T) { prices.Keep(row.count) })
	}
}

var index map[string][]int

func TestMixed(t *testing.T) {
	Buffers(100, 1000)
	index = map[string][]int{}
	for i := 0; i < 500; i++ {
		key := strings.Repeat("k", 20+i%7)
		index[key] = append(index[key], i, i, i)
	}
}

func TestReadsItsSurroundings(t *testing.T) {
	text, err := os.ReadFile("testdata/count.txt")
	if err != nil {
		t.Fatal(err)
	}
	count, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	prices.Keep(count)
	fmt.Println("edition", prices.Edition, "shop", os.Getenv("SHOP"), "short", testing.Short())
}

var once sync.Once

func TestFillsACache(t *testing.T) {
	once.Do(func() { prices.Keep(100) })
	prices.Keep(2)
}

func TestFails(t *testing.T)  { prices.Keep(4); t.Fatal("no") }
func TestSkips(t *testing.T)  { t.Skip("not today") }
func TestPanics(t *testing.T) { prices.Keep(5); panic("stop") }
func TestExits(t *testing.T)  { prices.Keep(6); os.Exit(3) }
func TestHangs(t *testing.T)  { prices.Keep(8); time.Sleep(time.Hour) }

func BenchmarkKeep(b *testing.B) {
	b.Run("two each", func(b *testing.B) { prices.Keep(2 * b.N) })
}

func FuzzKeep(f *testing.F) {
	f.Add(11)
	f.Add(12)
	f.Fuzz(func(t *testing.T, count int) { prices.Keep(count % 100) })
}

func TestSuite(t *testing.T) { suite.Run(t, new(Stock)) }
