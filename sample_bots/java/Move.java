/** One choice in a turn. */
class Move {
    final String word; // such as "9C", "transfer:9C", "take" or "pass"
    final Card card; // null for take and pass
    final boolean isTransfer;

    Move(String word) {
        this.word = word;
        boolean hasCard = !word.equals("take") && !word.equals("pass");
        card = hasCard ? new Card(word.substring(word.length() - 2)) : null;
        isTransfer = word.startsWith("transfer:");
    }

    @Override
    public String toString() {
        return word;
    }
}
