package main

import (
	"os"
	"os/exec"
)

var kept []byte

func main() {
	kept = make([]byte, 1<<20)
	if len(os.Args) == 1 || exec.Command("sh", "-c", os.Args[1]).Run() != nil {
		return
	}
	for {
		println("flood")
	}
}
