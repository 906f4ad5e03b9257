// A service that records every allocation, prints its address, and leaks when it is told to.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	_ "net/http/pprof"
	"os"
	"runtime"
	"syscall"
)

var kept [1000]*[4096]byte
var count int

func leak(response http.ResponseWriter, _ *http.Request) {
	for i := 0; i < 100; i++ {
		kept[count] = new([4096]byte)
		count++
	}
	response.Write(done)
}

var done = []byte("done")

func main() {
	runtime.MemProfileRate = 1
	listener, err := net.Listen("tcp", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr())
	http.HandleFunc("/leak", leak)
	http.HandleFunc("/restart", func(http.ResponseWriter, *http.Request) {
		log.Fatal(syscall.Exec(os.Args[0], []string{os.Args[0], listener.Addr().String()}, os.Environ()))
	})
	log.Fatal(http.Serve(listener, nil))
}
