package main

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func get(server *Server, target string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	server.ServeHTTP(response, httptest.NewRequest(http.MethodGet, target, nil))
	return response
}

func TestNewBoard(t *testing.T) {
	board := NewBoard(10_000)
	if len(board) != 10_000 {
		t.Errorf("the board has %d players", len(board))
	}
}

func TestServer(t *testing.T) {
	cases := []struct {
		name   string
		target string
		status int
		body   string
	}{
		{"known player", "/score?player=7", http.StatusOK, "player 7: 31 points from 17 games\n"},
		{"unknown player", "/score?player=1001", http.StatusNotFound, "404 page not found\n"},
		{"not a number", "/score?player=seven", http.StatusBadRequest, "player must be a number\n"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			response := get(NewServer(NewBoard(1000)), c.target)
			if response.Code != c.status || response.Body.String() != c.body {
				t.Errorf("got %d %q, want %d %q", response.Code, response.Body, c.status, c.body)
			}
		})
	}
}

func BenchmarkServer(b *testing.B) {
	server := NewServer(NewBoard(1000))
	request := httptest.NewRequest(http.MethodGet, "/score?player=7", nil)
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		server.ServeHTTP(httptest.NewRecorder(), request)
	}
}
