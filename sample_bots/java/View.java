import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All that the bot may know in one turn. Seats count from 0, clockwise. */
class View {
    List<Move> legalMoves = new ArrayList<>(); // never empty
    List<Card> hand; // lowest first
    Card trumpCard; // its suit is trumps
    int stockSize; // the cards left to draw

    List<Card> attacks; // this bout's attack cards, in the order laid
    List<Card> defences; // the cards that beat them, in the same order
    int seat, attacker, defender; // this bot's seat, and those of the bout
    boolean taking; // the defender has said take, and cards may still be thrown in
    int attackCap; // the most attack cards that this bout may have

    List<Integer> handSizes; // by seat
    List<List<Card>> seen = new ArrayList<>(); // by seat, the cards known to be in that hand
    List<Card> discards; // the cards that have left play
    List<String> events; // what happened since the last turn, such as "0:attack:9D"

    Map<String, Integer> rules = new HashMap<>(); // such as "players" or "transfer"; 1 is yes
    int series, round;
    List<Integer> score; // by seat
    int millisecondsLeft;
    int millisecondsInBank; // the part of those that is kept if unspent; 0 with no time bank
    int millisecondsAdded; // what the bank gains after each move
    long seed; // for chance, use new Random(view.seed), so that games repeat

    /** Reads a turn from its lines, which are kept as words under each line's name. */
    View(Map<String, List<String>> lines) {
        for (String word : words(lines, "moves")) {
            legalMoves.add(new Move(word));
        }
        hand = cards(words(lines, "hand"));
        trumpCard = new Card(lines.getOrDefault("trump", List.of("6C")).get(0));
        stockSize = number(words(lines, "stock"));
        attacks = cards(words(lines, "attacks"));
        defences = cards(words(lines, "defences"));
        seat = number(words(lines, "seat"));
        attacker = number(words(lines, "attacker"));
        defender = number(words(lines, "defender"));
        taking = number(words(lines, "taking")) == 1;
        attackCap = number(words(lines, "cap"));
        handSizes = numbers(words(lines, "sizes"));
        while (seen.size() < handSizes.size()) {
            seen.add(new ArrayList<>());
        }
        for (String word : words(lines, "seen")) {
            String[] seatAndCard = word.split(":");
            seen.get(Integer.parseInt(seatAndCard[0])).add(new Card(seatAndCard[1]));
        }
        discards = cards(words(lines, "discards"));
        events = words(lines, "events");
        for (String word : words(lines, "rules")) {
            String[] nameAndValue = word.split("=");
            rules.put(nameAndValue[0], Integer.parseInt(nameAndValue[1]));
        }
        series = number(words(lines, "series"));
        round = number(words(lines, "round"));
        score = numbers(words(lines, "score"));
        millisecondsLeft = number(words(lines, "time"));
        List<Integer> bank = numbers(lines.getOrDefault("bank", List.of("0", "0")));
        millisecondsInBank = bank.get(0);
        millisecondsAdded = bank.get(1);
        seed = Long.parseLong(lines.getOrDefault("seed", List.of("0")).get(0));
    }

    /** Returns no words for a line that is missing, so a turn that you type may leave it out. */
    private static List<String> words(Map<String, List<String>> lines, String name) {
        return lines.getOrDefault(name, List.of());
    }

    private static int number(List<String> words) {
        return words.isEmpty() ? 0 : Integer.parseInt(words.get(0));
    }

    private static List<Integer> numbers(List<String> words) {
        List<Integer> numbers = new ArrayList<>();
        for (String word : words) {
            numbers.add(Integer.parseInt(word));
        }
        return numbers;
    }

    private static List<Card> cards(List<String> words) {
        List<Card> cards = new ArrayList<>();
        for (String word : words) {
            cards.add(new Card(word));
        }
        return cards;
    }
}
