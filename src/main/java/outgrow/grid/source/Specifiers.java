package outgrow.grid.source;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.diagnostics.Spelling;
import outgrow.grid.config.Grid;
import outgrow.grid.config.Grid.Location;
import outgrow.grid.config.Kind;

/** Recognises the words of a declaration that make it a field's. */
record Specifiers(Grid grid, Source source) {
    boolean isOne(int position) {
        return location(position).isPresent()
                || shape(position).isPresent()
                || source.token(position).text().matches("\\d+[Dd]");
    }

    /** {@code strangers} are the declaration's words that the host language does not explain. */
    Kind kindOf(List<Integer> specifiers, List<Integer> strangers) {
        List<Location> locations =
                specifiers.stream().flatMap(at -> location(at).stream()).toList();
        List<List<String>> shapes =
                specifiers.stream().flatMap(at -> shape(at).stream()).toList();
        Stream.concat(
                        specifiers.stream()
                                .filter(at ->
                                        location(at).isEmpty() && shape(at).isEmpty()),
                        strangers.stream())
                .map(source::token)
                .findFirst()
                .ifPresent(word -> {
                    throw word.error(
                            "'" + word.text() + "' is neither a location nor a shape",
                            Spelling.suggest(
                                    word.text(),
                                    Stream.concat(grid.locations().keySet().stream(), grid.shapes().keySet().stream())
                                            .toList()));
                });
        Token first = source.token(specifiers.getFirst());
        if (locations.size() > 1 || shapes.size() > 1) {
            throw first.error("a field has one location and one shape", "Declare a field for each.");
        }
        Kind kind = grid.kindOf(locations.stream().findFirst(), shapes.isEmpty() ? List.of() : shapes.getFirst());
        if (kind.dimensions().isEmpty()) {
            throw first.error(
                    "this field has no dimensions",
                    "Give it a location. "
                            + Spelling.suggest("", grid.locations().keySet()));
        }
        return kind;
    }

    private Optional<Location> location(int position) {
        return source.host()
                .find(grid.locations().keySet(), source.token(position).text())
                .map(grid::location);
    }

    private Optional<List<String>> shape(int position) {
        return source.host()
                .find(grid.shapes().keySet(), source.token(position).text())
                .map(grid.shapes()::get);
    }
}
