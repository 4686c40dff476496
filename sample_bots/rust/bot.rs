// A Durak bot to build on. Try it with `arena check .` and `arena match . lowest`.
// This is the file to edit. durak.rs lists all that the bot can see.
// Write to the bot's log with eprintln!, because the arena takes what println! prints for a move.
mod durak;
use durak::{Move, View};

/// Returns one of `view.legal_moves`: here the lowest card, trumps last.
fn play(view: &View) -> Move {
    let cost = |choice: &Move| match choice {
        Move::Play(card) | Move::Transfer(card) => {
            let is_trump = card.suit == view.trump_card.suit;
            card.rank + if is_trump { 100 } else { 0 }
        }
        Move::Take | Move::Pass => 1000,
    };
    view.legal_moves.iter().copied().min_by_key(cost).unwrap()
}

fn main() {
    durak::run(play);
}
