package outgrow.diagnostics;

import java.util.Collection;
import java.util.Comparator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Remedies for a name that is not known. */
public final class Spelling {
    private static final int MOST_LISTED = 20;

    private Spelling() {}

    /** Names the nearest choice if one is near, and otherwise lists them. */
    public static String suggest(String typed, Collection<String> choices) {
        return choices.stream()
                .min(Comparator.comparingInt(choice -> distance(typed, choice)))
                .filter(nearest -> distance(typed, nearest) <= 1 + typed.length() / 4)
                .map(nearest -> "Did you mean '" + nearest + "'?")
                .orElseGet(() -> choices.isEmpty()
                        ? "There are none yet."
                        : "Choose from: " + choices.stream().limit(MOST_LISTED).collect(Collectors.joining(", "))
                                + (choices.size() > MOST_LISTED ? ", ..." : "."));
    }

    /** Levenshtein's, without regard to case. */
    private static int distance(String one, String other) {
        int[] row = IntStream.rangeClosed(0, other.length()).toArray();
        for (int i = 0; i < one.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < other.length(); j++) {
                int replaced = diagonal + (one.regionMatches(true, i, other, j, 1) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replaced, 1 + Math.min(row[j], diagonal));
            }
        }
        return row[other.length()];
    }
}
