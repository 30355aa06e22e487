package outgrow.profile.trace;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the names of symbols back into what the user wrote. */
final class Names {
    /** flang joins scopes and names, each behind a capital letter, and writes all names in small letters. */
    private static final Pattern FORTRAN = Pattern.compile("_Q(?:[A-Z]+[a-z0-9_]*)*?[A-Z]+([a-z][a-z0-9_]*)");

    private Names() {}

    static String ofFunction(String symbol) {
        return plain(symbol.replace("(anonymous namespace)::", "")
                .replaceFirst("[.(].*", "")
                .strip());
    }

    /** clang names a static local variable after its function too. */
    static String ofVariable(String symbol) {
        return plain(symbol.replace("(anonymous namespace)::", "")
                .replaceFirst("\\.\\d+$", "")
                .replaceFirst("^\\w+\\.", ""));
    }

    private static String plain(String symbol) {
        Matcher fortran = FORTRAN.matcher(symbol);
        return fortran.matches() ? fortran.group(1) : symbol;
    }
}
