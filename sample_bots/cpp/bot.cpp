// A Durak bot to build on. Try it with `arena check .` and `arena match . lowest`.
// This is the file to edit. durak.h lists all that the bot can see.
// Write to the bot's log with std::cerr, because the arena takes what std::cout prints for a move.
#include "durak.h"

int cost(const Move& move, const View& view) {
  if (!move.card) return 1000;  // take or pass
  bool is_trump = move.card->suit == view.trump_card.suit;
  return move.card->rank + (is_trump ? 100 : 0);
}

// Returns one of view.legal_moves: here the lowest card, trumps last.
Move play(const View& view) {
  Move best = view.legal_moves[0];
  for (const Move& move : view.legal_moves) {
    if (cost(move, view) < cost(best, view)) best = move;
  }
  return best;
}

int main() { run(play); }
