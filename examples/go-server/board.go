package main

// Score is the standing of one player.
type Score struct {
	Games  int
	Wins   int
	Points int
}

// Board holds the score of each player, by number.
type Board map[int]*Score

// NewBoard makes up scores for the players 1 to count.
func NewBoard(count int) Board {
	board := make(Board, count)
	for player := 1; player <= count; player++ {
		games, wins := 10+player%90, player%10
		board[player] = &Score{Games: games, Wins: wins, Points: games + 2*wins}
	}
	return board
}
