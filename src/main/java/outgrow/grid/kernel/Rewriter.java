package outgrow.grid.kernel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import outgrow.grid.kernel.Access.Mode;
import outgrow.grid.kernel.Points.Point;
import outgrow.grid.source.Host;
import outgrow.grid.source.Procedure;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Step;
import outgrow.grid.source.Symbol;
import outgrow.grid.source.Token;

/** Translates the expressions of host code or of one loop's body, and notes what they touch. */
public final class Rewriter {
    /** What stands for a parameter of an inlined procedure. */
    public record Argument(String text, Optional<Symbol> symbol) {}

    private final Program program;
    private final Source source;
    private final Storage storage;
    private final Calls calls;
    private final Map<Symbol, Argument> arguments;
    private Optional<Points> points = Optional.empty();
    private Optional<String> interiorOf = Optional.empty();

    private final Map<String, Long> terms = new HashMap<>();
    private final Set<Integer> passedFields = new HashSet<>();
    private final Map<Span, Mode> passedValues = new HashMap<>();
    private final Set<Span> passedAsArrays = new HashSet<>();
    private final Mentions mentions = new Mentions();

    public Rewriter(Program program, Source source, Map<Symbol, Argument> arguments) {
        this.program = program;
        this.source = source;
        this.arguments = arguments;
        storage = program.storage(source.host());
        calls = new Calls(program, source);
    }

    /** From now on it is in a loop, which stays clear of the ends of the periodic dimension {@code interior}. */
    void enter(Step.Foreach loop, Domain domain, Optional<String> interior) {
        points = Optional.of(new Points(program, this, source, loop.index(), loop.body(), domain));
        interiorOf = interior;
    }

    Mentions mentions() {
        return mentions;
    }

    public String text(Span span) {
        return Edit.applied(span, edits(span));
    }

    public List<Edit> edits(Span span) {
        List<Edit> edits = new ArrayList<>();
        for (int at = span.from(); at < span.to(); ) {
            Token token = source.token(at);
            if (token.type() == Token.Type.NUMBER && token.matches(".*_[a-z]\\w*")) {
                mentions.implied.add(
                        new Kernel.Name(token.text().substring(token.text().indexOf('_') + 1), at));
            }
            at = token.isWord() ? word(at, edits) : at + 1;
        }
        return edits;
    }

    /** Returns the position after what it has dealt with. */
    private int word(int at, List<Edit> edits) {
        Token token = source.token(at);
        Symbol declared = source.declarations().get(at);
        if (declared != null || source.listedNames().contains(at) || isLabel(at)) {
            return Optional.ofNullable(declared)
                    .flatMap(Symbol::field)
                    .map(field -> Math.max(at + 1, field.declarator().to()))
                    .orElse(at + 1);
        } else if (!source.isMember(at) && terms.containsKey(token.key())) {
            long term = terms.getOrDefault(token.key(), 0L);
            edits.add(new Edit(span(at, at + 1), term < 0 ? "(" + term + ")" : Long.toString(term)));
            return at + 1;
        } else if (Reduce.startsAt(source, at)) {
            edits.add(new Edit(
                    span(at, source.skip(at + 1)), new Reduce(program, this, source.inside(at + 1)).unrolled()));
            return source.skip(at + 1);
        } else if (points.isPresent() && points.get().startAt(at)) {
            return coordinate(points.get(), at, edits);
        } else if (isMacroInFortran(at)) {
            edits.add(new Edit(span(at, at + 1), storage.expanded(token.text())));
            return at + 1;
        } else if (source.host().isKeyword(token.key())
                && source.resolve(token.key(), at).isEmpty()) {
            return at + 1;
        }
        return isCall(at) ? call(at, edits) : designator(at, edits);
    }

    private boolean isMacroInFortran(int at) {
        Token name = source.token(at);
        return source.host() == Host.FORTRAN
                && source.host()
                        .find(program.configuration().macros().keySet(), name.text())
                        .isPresent()
                && !source.isMember(at)
                && source.resolve(name.text(), at).isEmpty()
                && source.scopeAt(at)
                        .procedure()
                        .filter(around -> around.parameterNames().contains(name.key()))
                        .isEmpty();
    }

    /** A tag in C, or the keyword of an argument in Fortran. */
    private boolean isLabel(int at) {
        return source.host() == Host.C
                ? source.token(at - 1).matches("struct|union|enum|goto")
                : source.token(at + 1).is("=") && source.token(at - 1).matches("[(,]");
    }

    String textWith(Token variable, long value, Span span) {
        Long outer = terms.put(variable.key(), value);
        String text = text(span);
        terms.compute(variable.key(), (_, _) -> outer);
        return text;
    }

    private int coordinate(Points loop, int at, List<Edit> edits) {
        Points.Chain chain = loop.chainAt(at);
        String dimension = chain.dimension()
                .orElseThrow(() -> source.token(at)
                        .error(
                                "an index is no value: it can only be the subscript of a field or an array",
                                "Use its coordinates, such as "
                                        + source.host()
                                                .memberOf(
                                                        source.token(at).text(),
                                                        chain.point()
                                                                .coordinates()
                                                                .keySet()
                                                                .iterator()
                                                                .next())
                                        + "."));
        Coordinate coordinate = loop.coordinateOf(chain.point(), dimension, source.token(at));
        mentions.coordinates.add(coordinate);
        edits.add(new Edit(span(at, chain.end()), Sum.of(textOf(coordinate)).operand()));
        return chain.end();
    }

    private boolean isCall(int at) {
        if (source.host() == Host.C || source.isMember(at)) {
            return source.host() == Host.C && source.token(at + 1).is("(");
        }
        Optional<Symbol> symbol = program.tree().resolve(source, at);
        boolean isArray = symbol.filter(known -> known.field().isPresent()
                        || known.has(Symbol.Trait.ARRAY)
                        || known.type().startsWith("character"))
                .isPresent();
        return (source.token(at - 1).is("call") && !source.token(at + 1).is("%"))
                || (source.token(at + 1).is("(") && !isArray && !Assignments.isTarget(source, at, source.skip(at + 1)));
    }

    private int call(int at, List<Edit> edits) {
        Optional<Procedure> callee = program.tree().callee(source, at);
        mentions.calls.add(at);
        name(at, edits);
        for (Calls.Pair pair : calls.pairs(
                callee,
                source.token(at + 1).is("(") && source.partner(at + 1) > at + 1
                        ? source.inside(at + 1).split(",")
                        : List.of())) {
            if (pair.parameter()
                            .filter(parameter -> parameter.has(Symbol.Trait.ARRAY))
                            .isPresent()
                    && pair.value().tokens().noneMatch(token -> token.is(":"))) {
                passedAsArrays.add(pair.value());
            }
            if (calls.passesField(pair)
                    || (source.host() == Host.FORTRAN && source.token(at).is("allocated"))) {
                passedFields.add(pair.value().to() - 1);
            } else if (points.isPresent()
                    && (callee.isPresent() || source.token(at - 1).is("call"))) {
                passedValues.put(pair.value(), ParameterUses.of(program, callee, pair));
            } else if (source.host() == Host.FORTRAN
                    && callee.isEmpty()
                    && points.flatMap(loop -> loop.pointIn(pair.value())).isPresent()) {
                throw source.token(at)
                        .error(
                                "'" + source.token(at).text() + "' is not declared as a field or an array",
                                "Check its spelling. If it comes from a module, name the directory of that module's source with -I.");
            }
        }
        return at + 1;
    }

    /** A name with its subscripts and members. */
    private int designator(int start, List<Edit> edits) {
        Argument first = name(start, edits);
        String path = first.text();
        Optional<Symbol> symbol = first.symbol();
        List<Coordinate> subscripts = new ArrayList<>();
        int at = start;
        int end;
        while (true) {
            Optional<Symbol> field = (at == start ? symbol : program.tree().resolve(source, at))
                    .filter(known -> known.field().isPresent());
            List<Span> given = new ArrayList<>();
            for (end = at + 1;
                    source.token(end).is(source.host() == Host.C ? "[" : "(") && source.partner(end) > end;
                    end = source.skip(end)) {
                given.addAll(
                        source.host() == Host.C
                                ? List.of(source.inside(end))
                                : source.inside(end).split(","));
            }
            if (field.isPresent()) {
                symbol = field;
                if (!subscripts.isEmpty()) { // such as the levels of time in state(new)%h
                    path = first.text()
                            + text(span(start + 1, at - 1))
                            + source.token(at - 1).text()
                            + source.token(at).text();
                    subscripts.clear();
                }
                subscripts.addAll(subscriptsOfField(field.get(), span(at, end), given, edits));
            } else {
                given.forEach(subscript -> subscripts.addAll(plainSubscript(subscript, edits)));
            }
            if (!source.isMember(end + 1) || !source.token(end + 1).isWord()) {
                break;
            }
            at = end + 1;
            path += source.token(end).text() + source.token(at).text();
        }
        Span whole = span(start, end);
        boolean exposes =
                source.host() == Host.C ? Assignments.takesAddress(source, start) : passedAsArrays.contains(whole);
        if (exposes && !subscripts.isEmpty() && symbol.flatMap(Symbol::field).isPresent()) {
            throw source.token(start)
                    .error(
                            "the address of a field's element would expose its layout",
                            "Copy the values to a plain array or variable, and pass that.");
        }
        Mode mode = Assignments.isTarget(source, start, end) ? Mode.WRITE : modeAsArgument(whole);
        if (points.isPresent()) {
            mentions.accesses.add(new Access(path, symbol, subscripts, mode, whole));
        }
        return end;
    }

    /** In C, a pointer with an offset is as good as the pointer. */
    private Mode modeAsArgument(Span variable) {
        return passedValues.entrySet().stream()
                .filter(passed -> source.host() == Host.C
                        ? passed.getKey().from() == variable.from()
                        : passed.getKey().equals(variable))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Mode.READ);
    }

    private Argument name(int at, List<Edit> edits) {
        Optional<Symbol> symbol = program.tree().resolve(source, at);
        Optional<Argument> argument = symbol.map(arguments::get);
        argument.ifPresent(actual -> edits.add(new Edit(span(at, at + 1), actual.text())));
        if (!source.isMember(at)) {
            mentions.names.add(new Kernel.Name(source.token(at).text(), at));
        }
        return argument.orElseGet(() -> new Argument(source.token(at).text(), symbol));
    }

    private List<Coordinate> plainSubscript(Span subscript, List<Edit> edits) {
        Optional<Point> point = points.flatMap(loop -> loop.pointIn(subscript));
        if (point.isEmpty()) {
            List<Edit> inside = edits(subscript);
            edits.addAll(inside);
            return points.map(loop -> List.of(loop.computed(Edit.applied(subscript, inside))))
                    .orElse(List.of());
        }
        List<Coordinate> coordinates = source.host()
                .inSubscriptOrder(List.copyOf(point.get().coordinates().values()));
        String all =
                source.host().subscripts(coordinates.stream().map(this::textOf).toList());
        edits.add(new Edit(subscript, all.substring(1, all.length() - 1)));
        return coordinates;
    }

    private List<Coordinate> subscriptsOfField(Symbol symbol, Span use, List<Span> given, List<Edit> edits) {
        Token name = use.first();
        if (given.isEmpty() && passedFields.contains(use.from()) && points.isEmpty()) {
            return List.of();
        }
        Symbol.Field field = symbol.field().orElseThrow();
        Optional<Point> point =
                given.stream().findFirst().flatMap(first -> points.flatMap(loop -> loop.pointIn(first)));
        int forPoint = point.isPresent() ? 1 : field.kind().dimensions().size();
        if (given.isEmpty()
                || (point.isEmpty()
                        && given.stream().limit(forPoint).anyMatch(each -> each.find(":") < each.find("?")))) {
            throw name.error(
                    "the field '" + name.text() + "' is used as a whole, which would expose its layout",
                    "Use a foreach, if need be to copy it to a plain array. Outside one, it can be passed to a parameter that is a field, or swapped with SWAP.");
        }
        if (given.size() != forPoint + field.components().size()) {
            throw name.error(
                    "'" + name.text() + "' is " + field.kind() + " with "
                            + field.components().size() + " lists of components, but has " + given.size()
                            + " subscripts",
                    "Give an index or all coordinates, and then the components.");
        }
        if (points.isEmpty() && program.configuration().target().isDevice()) {
            throw name.error(
                    "with target = \"" + program.configuration().target() + "\", fields live on the device",
                    "Touch '" + name.text() + "' only in a foreach.");
        }
        List<Coordinate> written = given.stream()
                .skip(point.isPresent() ? 1 : 0)
                .map(this::text)
                .map(text -> points.map(loop -> loop.computed(text)).orElseGet(() -> Coordinate.unknown(text)))
                .toList();
        int coordinates = written.size() - field.components().size();
        List<Coordinate> subscripts =
                new ArrayList<>(point.map(at -> points.orElseThrow().coordinatesIn(at, name, field.kind()))
                        .orElseGet(() -> source.host().inSubscriptOrder(written.subList(0, coordinates))));
        subscripts.addAll(written.subList(coordinates, written.size()));
        edits.add(new Edit(use.after(1), addressOf(symbol, subscripts, use.from())));
        return subscripts;
    }

    /** The text of an element that an operator reads. */
    String read(Symbol table, List<Coordinate> subscripts, int position) {
        Argument actual =
                arguments.getOrDefault(table, new Argument(table.name().text(), Optional.of(table)));
        mentions.names.add(new Kernel.Name(table.name().text(), position));
        mentions.accesses.add(
                new Access(actual.text(), actual.symbol(), subscripts, Mode.READ, span(position, position + 1)));
        return actual.text() + addressOf(actual.symbol().orElseThrow(), subscripts, position);
    }

    private String addressOf(Symbol symbol, List<Coordinate> subscripts, int position) {
        Symbol.Field field = symbol.field().orElseThrow();
        Map<String, String> coordinates = new HashMap<>();
        for (String dimension : field.kind().dimensions()) {
            coordinates.put(dimension, textOf(subscripts.get(coordinates.size())));
            mention(program.grid().dimension(dimension).size(), position);
        }
        if (source.host() == Host.C) {
            field.components().forEach(count -> mention(count.text(), position));
        }
        return storage.subscripts(
                symbol,
                coordinates,
                subscripts.stream().skip(coordinates.size()).map(this::textOf).toList());
    }

    /** An expression from elsewhere will stand at this position, and must still mean the same. */
    public void mention(String expression, int position) {
        Program.namesIn(storage.expanded(expression)).forEach(name -> {
            mentions.implied.add(new Kernel.Name(name, position));
            source.resolve(name, position).filter(Symbol::hidesAnother).ifPresent(hiding -> {
                throw hiding.name()
                        .error(
                                "this '" + name + "' hides the one that the grid needs in line "
                                        + source.token(position).place().line(),
                                "Rename it.");
            });
        });
    }

    private String textOf(Coordinate coordinate) {
        return coordinate
                .wrapsIn()
                .filter(_ -> interiorOf.filter(coordinate::wrapsOnlyAtEndsOf).isEmpty())
                .map(dimension -> storage.wrapped(coordinate.value(), dimension))
                .orElseGet(coordinate.value()::toString);
    }

    private Span span(int from, int to) {
        return new Span(source, from, to);
    }
}
