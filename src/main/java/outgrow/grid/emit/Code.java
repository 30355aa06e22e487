package outgrow.grid.emit;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import outgrow.diagnostics.Place;

/** Lines of a translation. {@code variables} are the integers that Fortran has yet to declare. */
record Code(List<Line> lines, Set<String> variables) {
    static final Code NONE = new Code(List.of(), Set.of());

    /** {@code pinned} if it must count as standing at its place even in a translation for reading. */
    record Line(String text, Place place, boolean pinned) {}

    static Code all(List<Code> parts) {
        return new Code(
                parts.stream().flatMap(part -> part.lines.stream()).toList(),
                parts.stream().flatMap(part -> part.variables.stream()).collect(Collectors.toCollection(TreeSet::new)));
    }

    static Code all(Code... parts) {
        return all(List.of(parts));
    }

    /** The preprocessor's lines stay at the margin. */
    Code indented(String blanks) {
        return new Code(
                lines.stream()
                        .map(line -> line.text.isBlank() || line.text.matches("(?s)#(?!pragma).*")
                                ? line
                                : new Line(blanks + line.text, line.place, line.pinned))
                        .toList(),
                variables);
    }
}
