// A Durak bot to build on. Try it with `arena check .` and `arena match . lowest`.
// This is the file to edit. View.java lists all that the bot can see.
class Bot {
    /** Returns one of view.legalMoves: here the lowest card, trumps last. */
    static Move play(View view) {
        Move best = view.legalMoves.get(0);
        for (Move move : view.legalMoves) {
            if (cost(move, view) < cost(best, view)) {
                best = move;
            }
        }
        return best;
    }

    static int cost(Move move, View view) {
        if (move.card == null) { // take or pass
            return 1000;
        }
        boolean isTrump = move.card.suit == view.trumpCard.suit;
        return move.card.rank + (isTrump ? 100 : 0);
    }
}
