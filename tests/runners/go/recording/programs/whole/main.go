// Whole does what its argument says, after 40 orders.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"example.com/programs/scoped"
)

func main() {
	scoped.Orders(40)
	switch os.Args[1] {
	case "exit":
		os.Exit(7)
	case "panic":
		panic("stop")
	case "goexit":
		go func() { time.Sleep(10 * time.Millisecond); scoped.Orders(2); os.Exit(0) }()
		runtime.Goexit()
	case "interrupt":
		syscall.Kill(os.Getpid(), syscall.SIGINT)
		time.Sleep(time.Hour)
	case "catch":
		caught := make(chan os.Signal, 1)
		signal.Notify(caught, syscall.SIGTERM)
		syscall.Kill(os.Getpid(), syscall.SIGTERM)
		fmt.Println(<-caught)
	case "kill":
		syscall.Kill(os.Getpid(), syscall.SIGKILL)
	case "child":
		child := exec.Command("sh", "-c", `echo "$GODEBUG,$HEAPLIGHT_GO_AGENT"; ls -l /proc/self/fd | grep -c memfd`)
		child.Stdout = os.Stdout
		child.Run()
	case "collect":
		for i := 0; i < 20; i++ {
			scoped.Buffers(100)
			print("gc ")
			runtime.GC()
		}
	case "wait":
		scoped.Buffers(5)
		fmt.Println("waiting")
		time.Sleep(time.Hour)
	}
}
