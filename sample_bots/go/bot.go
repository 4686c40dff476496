// A Durak bot to build on. Try it with `arena check .` and `arena match . lowest`.
// This is the file to edit. durak.go lists all that the bot can see.
package main

// play returns one of view.LegalMoves: here the lowest card, trumps last.
func play(view View) Move {
	best := view.LegalMoves[0]
	for _, move := range view.LegalMoves {
		if cost(move, view) < cost(best, view) {
			best = move
		}
	}
	return best
}

func cost(move Move, view View) int {
	if move.Card == nil { // take or pass
		return 1000
	}
	if move.Card.Suit == view.TrumpCard.Suit {
		return move.Card.Rank + 100
	}
	return move.Card.Rank
}
