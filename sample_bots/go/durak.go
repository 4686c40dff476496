// This file reads the arena's lines, and answers each turn with the move that play chooses.
package main

import (
	"bufio"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
)

const ranks = "6789TJQKA"

// A Card prints as its rank and suit, so TH is the ten of hearts.
type Card struct {
	Rank int  // from 6 to 14, the ace
	Suit byte // 'C', 'D', 'H' or 'S'
}

// A Move is one choice in a turn.
type Move struct {
	Word       string // such as "9C", "transfer:9C", "take" or "pass"
	Card       *Card  // nil for take and pass
	IsTransfer bool
}

// A View is all that the bot may know in one turn. Seats count from 0, clockwise.
type View struct {
	LegalMoves []Move // never empty
	Hand       []Card // lowest first
	TrumpCard  Card   // its suit is trumps
	StockSize  int    // the cards left to draw

	Attacks                  []Card // this bout's attack cards, in the order laid
	Defences                 []Card // the cards that beat them, in the same order
	Seat, Attacker, Defender int    // this bot's seat, and those of the bout
	Taking                   bool   // the defender has said take, and cards may still be thrown in
	AttackCap                int    // the most attack cards that this bout may have

	HandSizes []int          // by seat
	Seen      map[int][]Card // by seat, the cards known to be in that hand
	Discards  []Card         // the cards that have left play
	Events    []string       // what happened since the last turn, such as "0:attack:9D"

	Rules              map[string]int // such as "players" or "transfer"; 1 is yes
	Series, Round      int
	Score              []int // by seat
	MillisecondsLeft   int
	MillisecondsInBank int   // the part of those that is kept if unspent; 0 with no time bank
	MillisecondsAdded  int   // what the bank gains after each move
	Seed               int64 // for chance, use rand.New(rand.NewSource(view.Seed)), so that games repeat
}

func (card Card) String() string { return string([]byte{ranks[card.Rank-6], card.Suit}) }
func (move Move) String() string { return move.Word }

var noted string

// note attaches up to 100 characters to this turn's move. Only your own replays show them.
func note(text string) { noted = fmt.Sprintf(" # %.100s", strings.ReplaceAll(text, "\n", " ")) }

func main() {
	answers := os.Stdout
	os.Stdout = os.Stderr // whatever the bot prints goes to its log

	lines := map[string]string{"trump": "6C"} // a turn that you type needs only its moves line
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		name, words, _ := strings.Cut(input.Text(), " ")
		lines[name] = words
		if name == "moves" { // the last line of a turn
			move := play(readView(lines))
			answers.WriteString(move.Word + noted + "\n")
			noted = ""
			runtime.Gosched() // or Go takes this loop for a hog, and keeps waking threads to stop it
		}
	}
}

func readView(lines map[string]string) View {
	words := func(name string) []string { return strings.Fields(lines[name]) }
	number := func(name string) int { return readNumber(lines[name]) }
	bank, increment, _ := strings.Cut(lines["bank"], " ")
	view := View{
		LegalMoves:         each(words("moves"), readMove),
		Hand:               each(words("hand"), readCard),
		TrumpCard:          readCard(lines["trump"]),
		StockSize:          number("stock"),
		Attacks:            each(words("attacks"), readCard),
		Defences:           each(words("defences"), readCard),
		Seat:               number("seat"),
		Attacker:           number("attacker"),
		Defender:           number("defender"),
		Taking:             number("taking") == 1,
		AttackCap:          number("cap"),
		HandSizes:          each(words("sizes"), readNumber),
		Seen:               map[int][]Card{},
		Discards:           each(words("discards"), readCard),
		Events:             words("events"),
		Rules:              map[string]int{},
		Series:             number("series"),
		Round:              number("round"),
		Score:              each(words("score"), readNumber),
		MillisecondsLeft:   number("time"),
		MillisecondsInBank: readNumber(bank),
		MillisecondsAdded:  readNumber(increment),
		Seed:               int64(number("seed")),
	}
	for _, word := range words("seen") {
		seat, card, _ := strings.Cut(word, ":")
		view.Seen[readNumber(seat)] = append(view.Seen[readNumber(seat)], readCard(card))
	}
	for _, word := range words("rules") {
		name, value, _ := strings.Cut(word, "=")
		view.Rules[name] = readNumber(value)
	}
	return view
}

// each reads every word with the same function.
func each[T any](words []string, read func(string) T) []T {
	values := make([]T, len(words))
	for i, word := range words {
		values[i] = read(word)
	}
	return values
}

func readNumber(word string) int {
	number, _ := strconv.Atoi(word)
	return number
}

func readCard(word string) Card {
	return Card{Rank: 6 + strings.IndexByte(ranks, word[0]), Suit: word[1]}
}

func readMove(word string) Move {
	if word == "take" || word == "pass" {
		return Move{Word: word}
	}
	card := readCard(word[len(word)-2:])
	return Move{Word: word, Card: &card, IsTransfer: strings.HasPrefix(word, "transfer:")}
}
