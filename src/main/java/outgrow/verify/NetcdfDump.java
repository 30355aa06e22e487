package outgrow.verify;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import outgrow.verify.Tolerance.WholeNumbers;

/** The text that ncdump makes of a netCDF file: a header, then a line for each value, with its name in a comment. */
final class NetcdfDump implements TextFormat {
    private static final Pattern FLOATING_VARIABLE = Pattern.compile("(?d)\\s+(?:float|double) (.+?)(?:\\(.*\\))? ;");
    private static final Pattern ELEMENT = Pattern.compile("(?d)// ((.+)\\([\\d,]*\\))\\s*$");

    private final Tolerance tolerance;
    private final Set<String> floatingVariables = new HashSet<>();

    NetcdfDump(Tolerance tolerance) {
        this.tolerance = tolerance;
    }

    /** The digits suffice to tell any two values apart. */
    static Process start(List<String> ncdump, Path file) throws IOException {
        List<String> words = new ArrayList<>(ncdump);
        words.addAll(List.of(
                "-p", "9,17", "-f", "c", "-n", "file", file.toAbsolutePath().toString()));
        return new ProcessBuilder(words)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    @Override
    public OptionalInt firstMismatch(String stock, String distributed) {
        Matcher declaration = FLOATING_VARIABLE.matcher(stock);
        if (declaration.matches()) {
            floatingVariables.add(declaration.group(1));
        }
        if (stock.equals(distributed)) {
            return OptionalInt.empty();
        }
        if (stock.contains("\"")) {
            return OptionalInt.of(0); // the numbers in a string are only characters
        }
        // Most values pass the stricter test, which saves looking up their variable.
        OptionalInt mismatch = tolerance.firstMismatch(stock, distributed, WholeNumbers.EXACT);
        return mismatch.isPresent() && isOfFloatingVariable(stock)
                ? tolerance.firstMismatch(stock, distributed, WholeNumbers.ROUNDED)
                : mismatch;
    }

    @Override
    public String placeOf(Lines lines) {
        return elementOn(lines.text())
                .map(element -> "variable " + element.group(1))
                .orElse("header");
    }

    private boolean isOfFloatingVariable(String line) {
        return elementOn(line)
                .filter(element -> floatingVariables.contains(element.group(2)))
                .isPresent();
    }

    private static Optional<Matcher> elementOn(String line) {
        return Optional.of(ELEMENT.matcher(line)).filter(Matcher::find);
    }
}
