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
    long seed; // for chance, use new Random(view.seed), so that games repeat

    /** Reads a turn from its lines, which are kept as words under each line's name. */
    View(Map<String, List<String>> lines) {
        for (String word : lines.get("moves")) {
            legalMoves.add(new Move(word));
        }
        hand = cards(lines.get("hand"));
        trumpCard = new Card(lines.get("trump").get(0));
        stockSize = number(lines.get("stock"));
        attacks = cards(lines.get("attacks"));
        defences = cards(lines.get("defences"));
        seat = number(lines.get("seat"));
        attacker = number(lines.get("attacker"));
        defender = number(lines.get("defender"));
        taking = number(lines.get("taking")) == 1;
        attackCap = number(lines.get("cap"));
        handSizes = numbers(lines.get("sizes"));
        while (seen.size() < handSizes.size()) {
            seen.add(new ArrayList<>());
        }
        for (String word : lines.get("seen")) {
            String[] seatAndCard = word.split(":");
            seen.get(Integer.parseInt(seatAndCard[0])).add(new Card(seatAndCard[1]));
        }
        discards = cards(lines.get("discards"));
        events = lines.get("events");
        for (String word : lines.get("rules")) {
            String[] nameAndValue = word.split("=");
            rules.put(nameAndValue[0], Integer.parseInt(nameAndValue[1]));
        }
        series = number(lines.get("series"));
        round = number(lines.get("round"));
        score = numbers(lines.get("score"));
        millisecondsLeft = number(lines.get("time"));
        seed = Long.parseLong(lines.get("seed").get(0));
    }

    private static int number(List<String> words) {
        return Integer.parseInt(words.get(0));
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
