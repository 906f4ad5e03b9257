package main

import (
	"os"
	"time"
)

type Parcel struct {
	next  *Parcel
	words [3]int
}

var kept, dropped *Parcel

func main() {
	for i := 0; i < 10; i++ {
		kept = &Parcel{next: kept}
	}
	println("first step")
	for _, err := os.Stat("more"); err != nil; _, err = os.Stat("more") {
		time.Sleep(5 * time.Millisecond)
	}
	for i := 0; i < 5; i++ {
		kept = &Parcel{next: kept}
	}
	for i := 0; i < 7; i++ {
		dropped = &Parcel{}
	}
	dropped = nil
	println("second step")
	time.Sleep(time.Hour)
}
