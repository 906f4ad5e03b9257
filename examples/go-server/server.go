package main

import (
	"bufio"
	"fmt"
	"math/rand"
	"net/http"
	"strconv"
	"sync"
)

// Server answers /score?player=N, and picks a player if none is named.
type Server struct {
	board Board

	mutex  sync.Mutex
	visits []string
}

// NewServer serves the scores of a board that has at least one player.
func NewServer(board Board) *Server {
	return &Server{board: board}
}

func (s *Server) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	player, err := s.playerOf(request)
	if err != nil {
		http.Error(response, "player must be a number", http.StatusBadRequest)
		return
	}
	score, found := s.board[player]
	if !found {
		http.NotFound(response, request)
		return
	}
	s.remember(request.RemoteAddr, player)

	page := bufio.NewWriterSize(response, 32<<10)
	fmt.Fprintf(page, "player %d: %d points from %d games\n", player, score.Points, score.Games)
	page.Flush()
}

func (s *Server) playerOf(request *http.Request) (int, error) {
	if number := request.URL.Query().Get("player"); number != "" {
		return strconv.Atoi(number)
	}
	return 1 + rand.Intn(len(s.board)), nil
}

// remember notes who asked for which player.
func (s *Server) remember(client string, player int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.visits = append(s.visits, client+" asked for player "+strconv.Itoa(player))
}
