import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the arena's lines, and answers each turn with the move that Bot.play chooses. */
class Main {
    private static String noted = "";

    /** Attaches up to 100 characters to this turn's move. Only your own replays show them. */
    static void note(String text) {
        noted = " # " + text.substring(0, Math.min(text.length(), 100)).replace('\n', ' ');
    }

    public static void main(String[] arguments) throws IOException {
        PrintStream answers = System.out;
        System.setOut(System.err); // whatever the bot prints goes to its log

        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Map<String, List<String>> lines = new HashMap<>();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            List<String> words = Arrays.asList(line.split(" "));
            String name = words.get(0);
            lines.put(name, words.subList(1, words.size()));
            if (name.equals("moves")) { // the last line of a turn
                answers.println(Bot.play(new View(lines)).word.concat(noted));
                noted = "";
                answers.flush();
            }
        }
    }
}
