package outgrow.grid.emit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.SequencedMap;
import outgrow.grid.kernel.Domain.Range;
import outgrow.grid.kernel.Kernel;
import outgrow.grid.kernel.Program;
import outgrow.grid.kernel.Rewriter;
import outgrow.grid.kernel.Sum;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;
import outgrow.grid.source.Token;

/** Writes the inner loops of merged kernels, and their bodies. */
record NestWriter(Program program, Syntax syntax, List<Kernel> kernels) {
    /** {@code ranges} are those of the loops that are left, outermost first. */
    Code loops(SequencedMap<String, Range> ranges) {
        if (ranges.isEmpty()) {
            return bodies(Optional.empty());
        }
        SequencedMap<String, Range> inner = new LinkedHashMap<>(ranges);
        String dimension = ranges.firstEntry().getKey();
        Range range = inner.pollFirstEntry().getValue();
        if (range.isSingle()) {
            return Code.all(syntax.let(program.variable(dimension), range.first()), loops(inner));
        }
        return inner.values().stream().allMatch(Range::isSingle)
                        && !program.configuration().target().isDevice()
                ? innermost(
                        dimension,
                        range,
                        Code.all(inner.entrySet().stream()
                                .map(single -> syntax.let(
                                        program.variable(single.getKey()),
                                        single.getValue().first()))
                                .toList()))
                : syntax.loop(program.variable(dimension), range.first(), range.last(), 1, loops(inner));
    }

    boolean usesSimd() {
        return program.configuration().loops().simd()
                && program.configuration().target().usesThreads()
                && kernels.stream().allMatch(Kernel::suitsSimd);
    }

    /** The few points that wrap round get a loop of their own, so that the others can be vectorised. */
    private Code innermost(String dimension, Range range, Code singles) {
        LongSummaryStatistics offsets = kernels.stream()
                .flatMap(kernel -> kernel.wraps().stream())
                .filter(coordinate -> coordinate.wrapsOnlyAtEndsOf(dimension))
                .mapToLong(coordinate -> coordinate.value().constant())
                .summaryStatistics();
        String variable = program.variable(dimension);
        if (offsets.getCount() == 0 || kernels.stream().anyMatch(NestWriter::hasLabels)) {
            return vectorised(variable, range, Code.all(singles, bodies(Optional.empty())), singles);
        }
        Sum origin = Sum.of(syntax.host().origin());
        long before = Math.max(0, -offsets.getMin());
        long after = Math.max(0, offsets.getMax());
        Sum lastInterior =
                program.storage(syntax.host()).size(dimension).plus(origin).plus(-1 - after);
        Range interior =
                new Range(syntax.max(range.first(), origin.plus(before)), syntax.min(range.last(), lastInterior));
        String end = program.variable("end_" + dimension);
        Sum atStart = new Sum(end, 0).plus(origin);
        Sum atEnd = new Sum(end, 1 - before).plus(lastInterior);
        List<String> conditions =
                new ArrayList<>(List.of(variable + " >= " + range.first(), variable + " <= " + range.last()));
        if (before > 0 && after > 0) { // in a tiny grid the ends overlap
            conditions.add("(" + end + " < " + before + (syntax.host() == Host.C ? " || " : " .or. ") + variable
                    + " >= " + origin.plus(before) + ")");
        }
        Code ends = Code.all(
                syntax.let(
                        variable,
                        after == 0
                                ? atStart
                                : before == 0
                                        ? atEnd
                                        : syntax.host()
                                                .choose(end + " < " + before, atStart.toString(), atEnd.toString())),
                syntax.when(conditions, Code.all(singles, bodies(Optional.empty()))));
        return Code.all(
                vectorised(variable, interior, Code.all(singles, bodies(Optional.of(dimension))), singles),
                syntax.loop(end, Sum.of(0), Sum.of(before + after - 1), 1, ends));
    }

    /** They cannot stand twice in a procedure. */
    private static boolean hasLabels(Kernel kernel) {
        Source source = kernel.loop().span().source();
        return kernel.loop()
                .body()
                .positions()
                .anyMatch(at -> source.token(at - 1).matches("[;{]")
                        && (source.token(at).type() == Token.Type.NUMBER
                                || source.token(at + 1).is(":")));
    }

    private Code vectorised(String variable, Range range, Code body, Code singles) {
        Code loop = syntax.loop(variable, range.first(), range.last(), 1, body);
        return usesSimd()
                ? Code.all(
                        syntax.directive("omp simd"
                                + new Clauses(program, syntax.host(), kernels).privates(singles.variables())),
                        loop)
                : loop;
    }

    Code bodies(Optional<String> interior) {
        return Code.all(kernels.stream().map(kernel -> body(kernel, interior)).toList());
    }

    private Code body(Kernel kernel, Optional<String> interior) {
        Rewriter rewriter = kernel.rewriter(program, interior);
        Code statements = Excerpt.flushLeft(
                kernel.loop().body(), rewriter.edits(kernel.loop().body()));
        Code locals = Code.all(kernel.locals().stream()
                .map(declaration -> syntax.line(rewriter.text(declaration)))
                .toList());
        return (syntax.host() == Host.C ? kernels.size() > 1 : !kernel.locals().isEmpty())
                ? syntax.block(Code.all(locals, statements))
                : statements;
    }
}
