package outgrow.grid.emit;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import outgrow.diagnostics.Encoding;
import outgrow.diagnostics.Place;
import outgrow.grid.emit.Code.Line;
import outgrow.grid.source.Host;

/** Turns lines into a file, with {@code #line} wherever the count would go astray. */
final class Printer {
    private static final int FORTRAN_COLUMNS = 130;

    private final StringBuilder text = new StringBuilder();
    private Optional<Place> next = Optional.empty();

    private Printer() {}

    /** With {@code forReading}, only the user's own lines and the directives are pinned, and Fortran's lines are folded. */
    static String print(Code code, Host host, boolean forReading) {
        Printer printer = new Printer();
        for (Line line : code.lines()) {
            if ((line.pinned() || !forReading) && !line.text().isBlank()) {
                printer.moveTo(line.place());
            }
            (forReading && host == Host.FORTRAN ? folded(line.text()) : List.of(line.text())).forEach(printer::add);
        }
        return printer.text.toString();
    }

    private void moveTo(Place place) {
        Place wanted = new Place(place.file(), place.line(), 0);
        if (!next.equals(Optional.of(wanted))) {
            String name = Encoding.encode(place.file())
                    .replaceAll("[\\\\\"]", "\\\\$0")
                    .replace("\n", "\\n");
            text.append("#line ")
                    .append(place.line())
                    .append(" \"")
                    .append(name)
                    .append("\"\n");
            next = Optional.of(wanted);
        }
    }

    private void add(String line) {
        text.append(line).append('\n');
        // The branch may have been skipped, and a #line with it.
        next = next.filter(_ -> !line.matches("(?s)\\s*#\\s*(else|endif)\\s*(//.*|/\\*.*\\*/\\s*)?"))
                .map(place -> new Place(place.file(), place.line() + 1, 0));
    }

    private static List<String> folded(String line) {
        Matcher start = Pattern.compile("\\s*(!\\$\\w+&? )?").matcher(line);
        String prefix = start.lookingAt() ? start.group().replaceFirst("(\\w) $", "$1& ") : "";
        int cut = line.lastIndexOf(' ', FORTRAN_COLUMNS);
        if (line.length() <= FORTRAN_COLUMNS + 2
                || cut <= prefix.length() + 2
                || line.substring(prefix.length(), cut).matches("(?s).*['\"!#].*")
                || line.substring(cut).matches("(?s)\\s*[&!].*")) {
            return List.of(line);
        }
        return Stream.concat(
                        Stream.of(line.substring(0, cut) + " &"), folded(prefix + line.substring(cut + 1)).stream())
                .toList();
    }
}
