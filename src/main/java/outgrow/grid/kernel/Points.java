package outgrow.grid.kernel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.diagnostics.Spelling;
import outgrow.grid.config.Grid.Location;
import outgrow.grid.config.Grid.Operator;
import outgrow.grid.config.Kind;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Symbol;
import outgrow.grid.source.Token;

/** Evaluates an index with what follows it, such as {@code c.neighbour(1).above().k}. */
record Points(Program program, Rewriter rewriter, Source source, Token index, Span body, Domain domain) {
    record Point(Optional<Location> location, Map<String, Coordinate> coordinates) {}

    /** It ends before {@code end}, and stands for a coordinate if {@code dimension} is present. */
    record Chain(Point point, Optional<String> dimension, int end) {}

    boolean startAt(int at) {
        return source.token(at).is(index.key())
                && !source.isMember(at)
                && source.resolve(index.text(), at)
                        .filter(symbol -> symbol.statement().source().equals(source)
                                && symbol.name().start() > index.start())
                        .isEmpty();
    }

    /** Empty unless the whole span is a point. */
    Optional<Point> pointIn(Span span) {
        return Optional.of(span)
                .filter(_ -> startAt(span.from()))
                .map(_ -> chainAt(span.from()))
                .filter(chain -> chain.end == span.to() && chain.dimension.isEmpty())
                .map(Chain::point);
    }

    Chain chainAt(int start) {
        Map<String, Coordinate> own = new LinkedHashMap<>();
        domain.dimensions()
                .forEach(dimension -> own.put(dimension, Coordinate.own(dimension, program.variable(dimension))));
        Point point = new Point(domain.location(), own);
        int at = start + 1;
        while (source.isMember(at + 1)) {
            Token name = source.token(at + 1);
            boolean hasBrackets = source.token(at + 2).is("(");
            Optional<Span> argument = Optional.of(at + 2)
                    .filter(_ -> hasBrackets)
                    .map(source::inside)
                    .filter(inside -> !inside.isEmpty());
            int end = hasBrackets ? source.skip(at + 2) : at + 2;
            Optional<String> present = source.host().find(point.coordinates.keySet(), name.text());
            Optional<String> dimension = present.or(
                    () -> source.host().find(program.grid().dimensions().keySet(), name.text()));
            if (dimension.isEmpty()) {
                point = moved(point, at + 1, argument);
            } else if (argument.isPresent()) {
                point = with(point, point.location, Map.of(dimension.get(), computed(rewriter.text(argument.get()))));
            } else if (present.isPresent()) {
                return new Chain(point, present, end);
            } else {
                throw name.error(
                        "this index has no coordinate '" + name.text() + "'",
                        "It has: " + String.join(", ", point.coordinates.keySet()) + ".");
            }
            at = end;
        }
        return new Chain(point, Optional.empty(), at);
    }

    Coordinate computed(String text) {
        return new Subscripts(program, rewriter, body, domain).of(text);
    }

    /** Those of a field at a point, in natural order. */
    List<Coordinate> coordinatesIn(Point point, Token field, Kind kind) {
        if (kind.location().isPresent() && !kind.location().equals(point.location)) {
            String wanted = kind.location().get().name();
            List<String> ways = program.grid().operatorsFrom(point.location).entrySet().stream()
                    .filter(operator -> operator.getValue().to().equals(Optional.of(wanted)))
                    .map(operator -> operator.getKey() + "()")
                    .toList();
            throw field.error(
                    "'" + field.text() + "' lies at " + wanted + ", but this index is at "
                            + point.location.map(Location::name).orElse("no location"),
                    ways.isEmpty()
                            ? "Loop over " + wanted + ", or define an operator with to = \"" + wanted + "\"."
                            : "Get there with one of: " + String.join(", ", ways) + ".");
        }
        return kind.dimensions().stream()
                .map(dimension -> coordinateOf(point, dimension, field))
                .toList();
    }

    Coordinate coordinateOf(Point point, String dimension, Token user) {
        return Optional.ofNullable(point.coordinates.get(dimension))
                .orElseThrow(() -> user.error(
                        "'" + user.text() + "' needs the coordinate " + dimension + ", which this index does not have",
                        "Give it one, as in " + source.host().memberOf(index.text(), dimension) + "(1), or keep "
                                + dimension + " in the grid."));
    }

    private Point moved(Point point, int position, Optional<Span> argument) {
        Token name = source.token(position);
        Map<String, Operator> operators = program.grid().operatorsFrom(point.location);
        Operator operator = source.host()
                .find(operators.keySet(), name.text())
                .map(operators::get)
                .orElseThrow(() -> name.error(
                        "no operator '" + name.text() + "' starts from "
                                + point.location.map(Location::name).orElse("this grid"),
                        Spelling.suggest(name.text(), operators.keySet())
                                + " Operators are defined in the configuration."));
        Optional<Location> to = operator.to().map(program.grid()::location).or(() -> point.location);
        if (operator.table().isPresent()) {
            return lookedUp(point, to, operator.table().get(), position, argument);
        }
        if (operator.takesArgument() != argument.isPresent()) {
            throw name.error(
                    "'" + name.text() + "' takes "
                            + (argument.isPresent() ? "no argument" : "the number of a neighbour"),
                    argument.isPresent() ? "Leave it out." : "Give one, from 0.");
        }
        boolean isPicked = argument.filter(
                        which -> !Sum.of(rewriter.text(which)).isNumber())
                .isPresent();
        Map<String, Coordinate> changed = new HashMap<>();
        operator.offsets().forEach((dimension, given) -> {
            List<String> offsets =
                    given.stream().map(program.storage(source.host())::expanded).toList();
            offsets.forEach(offset -> rewriter.mention(offset, position));
            Sum offset = argument.map(which -> chosen(offsets, which)).orElseGet(() -> Sum.of(offsets.getFirst()));
            changed.put(
                    dimension,
                    coordinateOf(point, dimension, name)
                            .moved(offset, isPicked, program.grid().dimension(dimension)));
        });
        return with(point, to, changed);
    }

    private Sum chosen(List<String> offsets, Span argument) {
        Sum which = neighbourIn(argument, Sum.of(offsets.size()));
        if (which.isNumber()) {
            return Sum.of(offsets.get((int) which.constant()));
        }
        String choice = offsets.getLast();
        for (int i = offsets.size() - 2; i >= 0; i--) {
            choice = source.host().choose(which + " == " + i, offsets.get(i), choice);
        }
        return Sum.of(choice);
    }

    private Sum neighbourIn(Span argument, Sum count) {
        Sum which = Sum.of(rewriter.text(argument));
        if (which.isNumber() && (which.constant() < 0 || (count.isNumber() && which.constant() >= count.constant()))) {
            throw argument.first()
                    .error(
                            "there is no neighbour " + which,
                            "They count from 0 to " + count.plus(-1) + ", in Fortran too.");
        }
        return which;
    }

    private Point lookedUp(Point point, Optional<Location> to, String name, int position, Optional<Span> argument) {
        Token operator = source.token(position);
        int components = argument.isPresent() ? 1 : 0;
        Symbol table = source.resolve(name, position)
                .filter(symbol -> symbol.field()
                        .filter(field -> field.components().size() == components)
                        .isPresent())
                .orElseThrow(
                        () -> operator.error(
                                "'" + operator.text() + "' needs its table '" + name + "', an integer field with "
                                        + (components == 1 ? "one list of components" : "no components"),
                                "Declare it where this loop can see it. An operator takes an argument if its table has components."));
        List<String> targets = to.map(Location::dimensions).orElse(List.of());
        if (targets.size() != 1) {
            throw operator.error(
                    "a table can only lead to a location with one dimension",
                    "Change '" + operator.text() + "' in the configuration.");
        }
        Symbol.Field field = table.field().orElseThrow();
        List<Coordinate> subscripts =
                new ArrayList<>(coordinatesIn(point, table.name().at(operator), field.kind()));
        argument.ifPresent(which -> {
            List<Sum> bounds = field.components().getFirst().split(":").stream()
                    .map(bound -> Sum.of(program.storage(source.host()).expanded(bound.text())))
                    .toList();
            Sum first =
                    bounds.size() > 1 ? bounds.getFirst() : Sum.of(source.host().origin());
            Sum count = bounds.size() > 1 ? bounds.getLast().minus(first).plus(1) : bounds.getFirst();
            subscripts.add(computed(neighbourIn(which, count).plus(first).toString()));
        });
        Map<String, Coordinate> kept = new LinkedHashMap<>(point.coordinates);
        point.location.ifPresent(from -> from.dimensions().forEach(kept::remove));
        return with(
                new Point(to, kept),
                to,
                Map.of(targets.getFirst(), Coordinate.unknown(rewriter.read(table, subscripts, position))));
    }

    private Point with(Point point, Optional<Location> location, Map<String, Coordinate> changed) {
        Map<String, Coordinate> all = new HashMap<>(point.coordinates);
        all.putAll(changed);
        Map<String, Coordinate> ordered = new LinkedHashMap<>();
        Stream.concat(program.grid().dimensions().keySet().stream(), point.coordinates.keySet().stream())
                .forEach(dimension -> Optional.ofNullable(all.get(dimension))
                        .ifPresent(coordinate -> ordered.put(dimension, coordinate)));
        return new Point(location, ordered);
    }
}
