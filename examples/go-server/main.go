// Scores is an HTTP server that keeps the standings of a million players in memory.
package main

import (
	"flag"
	"log"
	"net"
	"net/http"
	_ "net/http/pprof" // Serves /debug/pprof, for `heaplight monitor`.
)

func main() {
	address := flag.String("address", "127.0.0.1:8080", "where to listen; port 0 picks a free one")
	players := flag.Int("players", 1_000_000, "how many players to keep")
	flag.Parse()
	if *players < 1 {
		log.Fatal("-players must be 1 or more")
	}

	http.Handle("/score", NewServer(NewBoard(*players)))
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("serving %d players on http://%s", *players, listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}
