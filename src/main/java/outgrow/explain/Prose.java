package outgrow.explain;

import java.util.List;

/** Small pieces of English. */
final class Prose {
    private static final int MOST_LISTED = 6;

    private Prose() {}

    /** "a", "a and b", "a, b and c". */
    static String list(List<String> items) {
        if (items.size() > MOST_LISTED) {
            return String.join(", ", items.subList(0, MOST_LISTED - 1)) + " and " + (items.size() - MOST_LISTED + 1)
                    + " more";
        }
        return items.size() < 2
                ? String.join("", items)
                : String.join(", ", items.subList(0, items.size() - 1)) + " and " + items.getLast();
    }

    static String quoted(List<String> names) {
        return list(names.stream().map(name -> "`" + name + "`").toList());
    }

    static String arrays(List<ArrayUse> arrays) {
        return list(arrays.stream().map(ArrayUse::quoted).toList());
    }

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
