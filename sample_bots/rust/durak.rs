//! Reads the arena's lines, and answers each turn with the move that the bot chooses.
#![allow(dead_code)] // a bot need not read every field

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{stdin, BufRead};

const RANKS: &str = "6789TJQKA";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Card {
    pub rank: usize, // from 6 to 14, the ace
    pub suit: char,  // 'C', 'D', 'H' or 'S'
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Play(Card), // attack with the card, or beat the first unbeaten attack card
    Transfer(Card),
    Take,
    Pass,
}

/// All that the bot may know in one turn. Seats count from 0, clockwise.
#[derive(Clone, Debug)]
pub struct View {
    pub legal_moves: Vec<Move>, // never empty
    pub hand: Vec<Card>,        // lowest first
    pub trump_card: Card,       // its suit is trumps
    pub stock_size: usize,      // the cards left to draw

    pub attacks: Vec<Card>,  // this bout's attack cards, in the order laid
    pub defences: Vec<Card>, // the cards that beat them, in the same order
    pub seat: usize,         // this bot's seat
    pub attacker: usize,
    pub defender: usize,
    pub taking: bool,      // the defender has said take, but more may be thrown in
    pub attack_cap: usize, // the most attack cards that this bout may have

    pub hand_sizes: Vec<usize>, // by seat
    pub seen: Vec<Vec<Card>>,   // by seat, the cards known to be in that hand
    pub discards: Vec<Card>,    // the cards that have left play
    pub events: Vec<String>,    // what happened since the last turn, such as "0:attack:9D"

    pub rules: HashMap<String, usize>, // such as "players" or "transfer"; 1 is yes
    pub series: usize,
    pub round: usize,
    pub score: Vec<usize>, // by seat
    pub milliseconds_left: usize,
    pub milliseconds_in_bank: usize, // the part of those that is kept if unspent; 0 with no time bank
    pub milliseconds_added: usize,   // what the bank gains after each move
    pub seed: usize,                 // take all chance from this, so that games repeat
}

thread_local!(static NOTED: Cell<String> = Cell::default());

/// Attaches up to 100 characters to this turn's move. Only your own replays show them.
pub fn note(text: &str) {
    NOTED.with(|noted| noted.set(format!(" # {:.100}", text.replace('\n', " "))));
}

/// Plays until the input ends.
pub fn run(mut play: impl FnMut(&View) -> Move) {
    // A turn that you type needs only its moves line.
    let mut lines = HashMap::from([("trump".to_string(), "6C".to_string())]);
    for line in stdin().lock().lines() {
        let line = line.unwrap();
        let (name, words) = line.split_once(' ').unwrap_or((&line, ""));
        lines.insert(name.to_string(), words.to_string());
        // This is the last line of a turn.
        if name == "moves" {
            let choice = play(&read_view(&lines));
            println!("{}{}", write_move(choice), NOTED.with(Cell::take));
        }
    }
}

fn read_view(lines: &HashMap<String, String>) -> View {
    let words = |name: &str| {
        lines
            .get(name)
            .map_or("", String::as_str)
            .split_ascii_whitespace()
    };
    let number = |name: &str| words(name).next().map_or(0, read_number);
    let mut seen = vec![vec![]; words("sizes").count()];
    for word in words("seen") {
        let (seat, card) = word.split_once(':').unwrap();
        seen[read_number(seat)].push(read_card(card));
    }
    View {
        legal_moves: words("moves").map(read_move).collect(),
        hand: words("hand").map(read_card).collect(),
        trump_card: read_card(&lines["trump"]),
        stock_size: number("stock"),
        attacks: words("attacks").map(read_card).collect(),
        defences: words("defences").map(read_card).collect(),
        seat: number("seat"),
        attacker: number("attacker"),
        defender: number("defender"),
        taking: number("taking") == 1,
        attack_cap: number("cap"),
        hand_sizes: words("sizes").map(read_number).collect(),
        seen,
        discards: words("discards").map(read_card).collect(),
        events: words("events").map(String::from).collect(),
        rules: words("rules").map(read_rule).collect(),
        series: number("series"),
        round: number("round"),
        score: words("score").map(read_number).collect(),
        milliseconds_left: number("time"),
        milliseconds_in_bank: number("bank"),
        milliseconds_added: words("bank").nth(1).map_or(0, read_number),
        seed: number("seed"),
    }
}

fn read_number(word: &str) -> usize {
    word.parse().unwrap()
}

fn read_rule(word: &str) -> (String, usize) {
    let (name, value) = word.split_once('=').unwrap();
    (name.to_string(), read_number(value))
}

fn read_card(word: &str) -> Card {
    Card {
        rank: 6 + RANKS.find(&word[..1]).unwrap(),
        suit: word.chars().nth(1).unwrap(),
    }
}

fn read_move(word: &str) -> Move {
    match word.split_once(':') {
        Some((_, card)) => Move::Transfer(read_card(card)),
        None if word == "take" => Move::Take,
        None if word == "pass" => Move::Pass,
        None => Move::Play(read_card(word)),
    }
}

fn write_card(card: Card) -> String {
    format!("{}{}", &RANKS[card.rank - 6..][..1], card.suit)
}

fn write_move(choice: Move) -> String {
    match choice {
        Move::Play(card) => write_card(card),
        Move::Transfer(card) => format!("transfer:{}", write_card(card)),
        Move::Take => "take".to_string(),
        Move::Pass => "pass".to_string(),
    }
}
