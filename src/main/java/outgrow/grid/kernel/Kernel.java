package outgrow.grid.kernel;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.diagnostics.Place;
import outgrow.grid.kernel.Rewriter.Argument;
import outgrow.grid.source.Host;
import outgrow.grid.source.Procedure;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Step;
import outgrow.grid.source.Symbol;

/**
 * A {@code foreach} that has been checked, in its own procedure or inlined.
 *
 * @param locals the declarations of an inlined Fortran procedure, which come along
 * @param accesses those of variables that all points share
 * @param wraps the coordinates that wrap round
 * @param names those that must mean the same wherever it is inlined
 * @param secret why its accesses may not be all
 */
public record Kernel(
        String name,
        Step.Foreach loop,
        Map<Symbol, Argument> arguments,
        List<Span> locals,
        Domain domain,
        List<Access> accesses,
        List<Coordinate> wraps,
        Scalars scalars,
        List<Name> names,
        Optional<String> secret) {
    /** With a position at which to look it up. */
    public record Name(String text, int position) {}

    public static Kernel of(Program program, Step.Foreach loop) {
        return of(program, loop, Map.of(), List.of());
    }

    static Kernel of(Program program, Step.Foreach loop, Map<Symbol, Argument> arguments, List<Span> locals) {
        Source source = loop.span().source();
        Rewriter rewriter = new Rewriter(program, source, arguments);
        Domain domain = Domain.of(loop, program, rewriter::text);
        domain.dimensions().stream()
                .filter(program.grid().dimensions()::containsKey)
                .forEach(dimension -> rewriter.mention(
                        program.grid().dimension(dimension).size(), loop.span().from()));
        locals.forEach(rewriter::edits);
        rewriter.enter(loop, domain, Optional.empty());
        var _ = Domain.of(loop, program, rewriter::text); // the bounds read variables too
        var _ = rewriter.edits(loop.body());
        Mentions mentions = rewriter.mentions();
        Callees callees = new Callees(program, loop, mentions);
        List<Access> shared = Stream.concat(mentions.accesses.stream(), callees.accesses().stream())
                .filter(access -> access.symbol()
                        .filter(symbol -> symbol.isIn(loop.body()))
                        .isEmpty())
                .toList();
        Rules rules = new Rules(program, loop, domain);
        rules.checkControl();
        rules.checkIndependence(shared);
        rules.checkBounds(shared, mentions.coordinates);
        Scalars scalars = Scalars.of(program, loop, shared, locals, callees);
        return new Kernel(
                nameOf(loop),
                loop,
                arguments,
                locals,
                domain,
                shared.stream()
                        .filter(access -> access.symbol()
                                .filter(symbol -> locals.stream().anyMatch(symbol::isIn))
                                .isEmpty())
                        .toList(),
                Stream.concat(
                                mentions.coordinates.stream(),
                                mentions.accesses.stream().flatMap(access -> access.subscripts().stream()))
                        .filter(coordinate -> coordinate.wrapsIn().isPresent())
                        .toList(),
                scalars,
                namesFromOutside(loop, mentions),
                callees.secret());
    }

    private static List<Name> namesFromOutside(Step.Foreach loop, Mentions mentions) {
        Source source = loop.span().source();
        Optional<Procedure> own = source.scopeAt(loop.span().from()).procedure();
        return Stream.concat(
                        mentions.names.stream()
                                .filter(name -> source.resolve(name.text(), name.position())
                                        .filter(symbol ->
                                                symbol.scope().procedure().equals(own))
                                        .isEmpty()),
                        mentions.implied.stream()
                                .filter(name -> source.resolve(name.text(), name.position())
                                        .filter(symbol -> symbol.isIn(loop.body()))
                                        .isEmpty()))
                .toList();
    }

    private static String nameOf(Step.Foreach loop) {
        Optional<Procedure> procedure =
                loop.span().source().scopeAt(loop.span().from()).procedure();
        List<Step> siblings = procedure
                .map(Procedure::steps)
                .orElse(loop.span().source().steps())
                .stream()
                .filter(Step.Foreach.class::isInstance)
                .toList();
        return procedure.map(owner -> owner.name().key()).orElse("main")
                + (siblings.size() > 1 ? "." + (siblings.indexOf(loop) + 1) : "");
    }

    public Place place() {
        return loop.span().first().place();
    }

    public Host host() {
        return loop.span().source().host();
    }

    /** For the body, where it stays clear of the ends of the periodic dimension {@code interior}. */
    public Rewriter rewriter(Program program, Optional<String> interior) {
        Rewriter rewriter = new Rewriter(program, loop.span().source(), arguments);
        rewriter.enter(loop, domain, interior);
        return rewriter;
    }

    public boolean suitsSimd() {
        return scalars.reductions().isEmpty()
                && scalars.copied().isEmpty()
                && secret.isEmpty()
                && loop.body()
                        .tokens()
                        .noneMatch(token -> token.matches("for|while|do") || token.matches("(?s)(#\\s*pragma|!\\$).*"));
    }

    /** One for each piece of its domain. */
    public List<Kernel> pieces() {
        return domain.pieces().stream()
                .map(piece -> new Kernel(name, loop, arguments, locals, piece, accesses, wraps, scalars, names, secret))
                .toList();
    }
}
