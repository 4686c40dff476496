/** A card. It prints as its rank and suit, so TH is the ten of hearts. */
class Card {
    private static final String RANKS = "6789TJQKA";

    final int rank; // from 6 to 14, the ace
    final char suit; // 'C', 'D', 'H' or 'S'

    Card(String word) {
        rank = 6 + RANKS.indexOf(word.charAt(0));
        suit = word.charAt(1);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Card && ((Card) other).rank == rank && ((Card) other).suit == suit;
    }

    @Override
    public int hashCode() {
        return rank * 100 + suit;
    }

    @Override
    public String toString() {
        return "" + RANKS.charAt(rank - 6) + suit;
    }
}
