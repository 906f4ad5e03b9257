package scoped

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"sort"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	Orders(7)
	go serve()
	requests <- 1
	<-requests
	status := m.Run()
	Orders(8)
	os.Exit(status)
}

var requests = make(chan int)

func serve() {
	for count := range requests {
		Orders(count)
		requests <- 0
	}
}

func TestServed(t *testing.T) { requests <- 4; <-requests }

func TestEmpty(t *testing.T) {}

func TestBookkeeping(t *testing.T) {
	t.Helper()
	t.Log("nothing")
	t.Run("inner", func(t *testing.T) { t.Parallel() })
	runtime.GC()
}

var asserted interface{} = time.Second

// About one in a thousand assertions makes the runtime allocate a cache.
func TestAsserts(t *testing.T) {
	for i := 0; i < 50000; i++ {
		if _, ok := asserted.(fmt.Stringer); !ok {
			t.Fail()
		}
		switch asserted.(type) {
		case error:
			t.Fail()
		case fmt.Stringer:
		}
	}
}

func TestKeep(t *testing.T) { Buffers(1000); Orders(200) }

func TestUnnamed(*testing.T) { Orders(2) }

func TestFamily(t *testing.T) {
	t.Cleanup(func() { Orders(1) })
	for _, name := range []string{"a", "b"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			done := make(chan bool)
			go func() { Orders(10); close(done) }()
			<-done
		})
	}
}

var once sync.Once

func TestLazy(t *testing.T) {
	once.Do(func() { Orders(100) })
	Orders(3)
}

func TestDeep(t *testing.T) { descend(200) }

func TestTiny(t *testing.T) {
	for i := 0; i < 1000; i++ {
		small = new(int32)
	}
}

func TestMany(t *testing.T) { Buffers(100000) }

var words map[string][]int

func TestMixed(t *testing.T) {
	words = make(map[string][]int, 4)
	names := []string{strings.Repeat("b", 40), strings.Repeat("a", 40)}
	sort.Strings(names)
	for i := 0; i < 300; i++ {
		words[names[i%2]] = append(words[names[i%2]], i, i)
	}
	Buffers(30)
	descend(3)
}

func TestCountsItsOwn(t *testing.T) {
	goroutines := runtime.NumGoroutine()
	wait := func() {
		for start := time.Now(); time.Since(start) < 30*time.Millisecond; {
		}
		Buffers(1)
	}
	// The runtime itself allocates as it starts a thread, so one quiet run is enough.
	allocations := 0.0
	for try := 0; try < 20 && allocations != 1; try++ {
		allocations = testing.AllocsPerRun(1, wait)
	}
	fmt.Println(allocations, "allocation,", goroutines, "goroutines")
}

func TestPanics(t *testing.T)   { Buffers(5); Orders(40); panic("stop") }
func TestExits(t *testing.T)    { Buffers(5); Orders(40); os.Exit(3) }
func TestLogFatal(t *testing.T) { Buffers(5); Orders(40); log.Fatal("stop") }
func TestFatal(t *testing.T)    { Buffers(5); Orders(40); t.Fatal("stop") }

func TestSubtestPanics(t *testing.T) {
	t.Run("inner", func(t *testing.T) { Buffers(5); Orders(40); panic("stop") })
}

func TestGoroutinePanics(t *testing.T) {
	go func() { Orders(40); panic("stop") }()
	time.Sleep(time.Hour)
}

func TestDeadlocks(t *testing.T) { Orders(40); select {} }

func TestWaits(t *testing.T) {
	Buffers(5)
	Orders(40)
	os.Stdout.WriteString("waiting\n")
	time.Sleep(time.Hour)
}

func ExampleOrders() {
	Orders(6)
	os.Stdout.WriteString("done\n")
	// Output: done
}

func FuzzOrders(f *testing.F) {
	f.Add(4)
	f.Add(5)
	f.Fuzz(func(t *testing.T, count int) { Orders(count) })
}

func BenchmarkPlain(b *testing.B) {
	Orders(1000)
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		Buffers(2)
		b.StopTimer()
		Orders(1)
		b.StartTimer()
	}
}

func BenchmarkSizes(b *testing.B) {
	Orders(1000)
	b.Run("one", func(b *testing.B) { repeat(b, 1) })
	b.Run("three", func(b *testing.B) { repeat(b, 3) })
}

func repeat(b *testing.B, count int) {
	for i := 0; i < b.N; i++ {
		Buffers(count)
	}
}
