// Command profiles writes a profile of each kind into the current folder.
package main

import (
	"log"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"sync"
	"time"
)

type node struct {
	left, right *node
	name        string
}

var (
	kept []*node
	sum  float64
)

func leaf(size int) *node { return &node{name: strings.Repeat("x", size)} }

func tree(depth int) *node {
	if depth == 0 {
		return leaf(700)
	}
	return &node{left: tree(depth - 1), right: tree(depth - 1)}
}

func spin(duration time.Duration) {
	for start := time.Now(); time.Since(start) < duration; {
		for i := 0; i < 100000; i++ {
			sum += math.Abs(math.Sin(float64(i)))
		}
	}
}

func wait(depth int, started *sync.WaitGroup) {
	if depth > 0 {
		wait(depth-1, started)
	}
	started.Done()
	select {}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func create(name string) *os.File {
	file, err := os.Create(name)
	check(err)
	return file
}

func main() {
	runtime.MemProfileRate = 4096
	check(pprof.StartCPUProfile(create("cpu.pb.gz")))
	spin(500 * time.Millisecond)
	pprof.StopCPUProfile()

	runtime.GC()
	check(pprof.WriteHeapProfile(create("early.pb.gz")))

	var started sync.WaitGroup
	for i := 0; i < 9; i++ {
		started.Add(1)
		go wait(i%3, &started)
		kept = append(kept[:len(kept)/2], tree(i+3), leaf(100000))
	}
	started.Wait()

	// A heap profile is as of the last collection, so with no more of them both forms hold the same.
	debug.SetGCPercent(-1)
	runtime.GC()
	for _, kind := range []string{"heap", "allocs", "goroutine"} {
		check(pprof.Lookup(kind).WriteTo(create(kind+".pb.gz"), 0))
		check(pprof.Lookup(kind).WriteTo(create(kind+".txt"), 1))
	}
}
