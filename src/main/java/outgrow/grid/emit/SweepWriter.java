package outgrow.grid.emit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.grid.config.Target;
import outgrow.grid.kernel.Domain.Range;
import outgrow.grid.kernel.Kernel;
import outgrow.grid.kernel.Program;
import outgrow.grid.kernel.Sum;
import outgrow.grid.kernel.Sweep;
import outgrow.grid.source.Host;

/** Writes the outer loops of a {@link Sweep}, which has the scheme. */
final class SweepWriter {
    private final Program program;
    private final Sweep sweep;
    private final Host host;
    private final Syntax syntax;
    private final Clauses clauses;
    private final String outer;
    private final List<Long> shifts;
    private final List<Long> peels;
    private final long longestPeel;
    private final boolean wraps;

    private SweepWriter(Program program, Sweep sweep) {
        this.program = program;
        this.sweep = sweep;
        host = sweep.kernels().getFirst().host();
        syntax = new Syntax(host, sweep.kernels().getFirst().place());
        clauses = new Clauses(program, host, sweep.kernels());
        outer = sweep.nesting(0).getFirst();
        shifts = sweep.shifts(outer);
        peels = sweep.peels();
        longestPeel = Collections.max(peels);
        wraps = (longestPeel > 0 || Collections.max(shifts) > 0)
                && program.grid().dimensions().containsKey(outer)
                && program.grid().dimension(outer).periodic();
    }

    static Code write(Program program, Sweep sweep) {
        List<Sweep> pieces = sweep.kernels().size() > 1
                ? List.of(sweep)
                : sweep.kernels().getFirst().pieces().stream()
                        .map(piece -> Sweep.of(piece, program.configuration()))
                        .toList();
        List<SweepWriter> writers =
                pieces.stream().map(piece -> new SweepWriter(program, piece)).toList();
        Syntax syntax = writers.getFirst().syntax;
        Code all = Code.all(writers.stream().map(SweepWriter::scope).toList());
        return program.configuration().timers()
                ? new Timers(program, syntax).around(all, sweep)
                : pieces.size() > 1 && syntax.host() == Host.C ? syntax.block(all) : all;
    }

    private Code scope() {
        boolean isPlain = longestPeel == 0
                && Collections.max(shifts) == 0
                && sweep.blocked().isEmpty();
        Code loops = program.configuration().target().isDevice() ? onDevice() : isPlain ? plain() : inParts();
        boolean countsThreads = !isPlain
                && program.configuration().target().usesThreads()
                && !program.configuration().loops().block().containsKey(outer);
        Code declarations = !countsThreads
                ? Code.NONE
                : syntax.line(
                        host == Host.C
                                ? "extern int omp_get_max_threads(void);"
                                : "use omp_lib, only: omp_get_max_threads");
        return host == Host.C && (isPlain || program.configuration().target().isDevice())
                ? loops
                : syntax.scope(declarations, loops);
    }

    private Code onDevice() {
        Code loops = nest(0).bodies(Optional.empty());
        for (String dimension : sweep.nesting(0).reversed()) {
            Range range = sweep.domain(0).range(dimension);
            loops = syntax.loop(program.variable(dimension), range.first(), range.last(), 1, loops);
        }
        String directive = program.configuration().target() == Target.OPENACC
                ? "acc parallel loop"
                : "omp target teams distribute " + parallelLoop();
        return Code.all(
                syntax.directive(directive + " collapse(" + sweep.nesting(0).size() + ")" + clauses.sharing(Set.of())
                        + clauses.mapping()),
                loops);
    }

    private Code plain() {
        Range range = hull(outer);
        Code rows = eachNest(nest -> syntax.when(within(nest, range), innerLoops(nest)));
        boolean isInnermost =
                sweep.nests().size() == 1 && sweep.domain(0).iterated().size() <= 1;
        return parallel(program.variable(outer), range, rows, isInnermost && nest(0).usesSimd());
    }

    private Code inParts() {
        Range steps = wraps
                ? new Range(
                        Sum.of(host.origin()), program.storage(host).size(outer).plus(host.origin() - 1))
                : hull(outer);
        Sum count = variable("steps");
        Sum parts = variable("parts");
        Sum part = variable("part");
        Sum start = variable("start");
        Sum length = variable("length");
        String rest = host == Host.C ? count + " % " + parts : "mod(" + count + ", " + parts + ")";
        Sum shortest = new Sum(count + " / " + parts, 0);
        Code walk = syntax.loop(
                name("step"), start, start.plus(length).plus(-1), 1, eachNest(nest -> shiftedRow(nest, steps)));
        for (String dimension : sweep.blocked().reversed()) {
            Range range = hull(dimension);
            walk = syntax.loop(name("block_" + dimension), range.first(), range.last(), blockOf(dimension), walk);
        }
        // Outgrow's analysis follows divisions and minima in a loop's bounds, but not Fortran's merge.
        Sum whole = new Sum("(" + count.plus(parts).minus(part).plus(-1) + ") / " + parts, 0);
        Code body = Code.all(
                syntax.let(
                        start.symbol(),
                        steps.first()
                                .plus(new Sum(part + " * " + shortest.operand(), 0))
                                .plus(syntax.min(part, Sum.of(rest)))),
                syntax.let(length.symbol(), longestPeel == 0 ? whole : syntax.min(whole, variable("most"))),
                walk);
        Code pass = parallel(part.symbol(), new Range(Sum.of(0), parts.plus(-1)), body, false);
        Sum lastPass = wraps
                ? Sum.of(
                        host.choose(isTooShort(), Integer.toString(sweep.nests().size() - 1), "1"))
                : Sum.of(1);
        return Code.all(
                sweep.nests().size() > 1 ? syntax.comment(description()) : Code.NONE,
                syntax.let(count.symbol(), steps.count()),
                syntax.let(parts.symbol(), partsOf(count)),
                longestPeel == 0
                        ? pass
                        : syntax.loop(
                                name("pass"),
                                Sum.of(0),
                                lastPass,
                                1,
                                Code.all(
                                        syntax.let(
                                                name("most"),
                                                host.choose(
                                                        name("pass") + " == 0",
                                                        count.toString(),
                                                        Long.toString(longestPeel))),
                                        pass)));
    }

    private String description() {
        return longestPeel == 0
                ? "Each nest lags behind those that it depends on."
                : "Nests lag behind those that they depend on. Pass 1 adds the rows that need the part before.";
    }

    private Sum partsOf(Sum steps) {
        Map<String, Integer> block = program.configuration().loops().block();
        long shortest = Math.max(Math.max(1, longestPeel), block.getOrDefault(outer, 1));
        Sum most = shortest == 1 ? steps : new Sum(steps + " / " + shortest, 0);
        return !program.configuration().target().usesThreads()
                ? Sum.of(1)
                : syntax.max(
                        Sum.of(1), block.containsKey(outer) ? most : syntax.min(Sum.of("omp_get_max_threads()"), most));
    }

    /** A ring that is shorter than the peel would depend on itself. Each nest then gets a pass of its own. */
    private String isTooShort() {
        return name("steps") + " < " + longestPeel;
    }

    private Code shiftedRow(int nest, Range steps) {
        Sum row = variable("step").plus(-shifts.get(nest));
        List<String> conditions = new ArrayList<>();
        if (longestPeel > 0) {
            String pass = peels.get(nest) == 0
                    ? "0"
                    : host.choose(name("step") + " - " + name("start") + " < " + peels.get(nest), "1", "0");
            conditions.add(name("pass") + " == "
                    + (wraps && nest > 0 ? host.choose(isTooShort(), Integer.toString(nest), pass) : pass));
        }
        conditions.addAll(within(
                nest,
                wraps
                        ? steps
                        : new Range(
                                steps.first().plus(-shifts.get(nest)),
                                steps.last().plus(-shifts.get(nest)))));
        Code code = Code.all(
                syntax.let(
                        program.variable(outer),
                        wraps && shifts.get(nest) > 0 ? program.storage(host).wrapped(row, outer) : row),
                syntax.when(conditions, innerLoops(nest)));
        return host == Host.C && sweep.nests().size() > 1 ? syntax.block(code) : code;
    }

    /** The conditions under which a row of {@code reached} belongs to a nest. */
    private List<String> within(int nest, Range reached) {
        Range own = sweep.domain(nest).range(outer);
        String row = program.variable(outer);
        return Stream.concat(
                        Stream.of(row + " >= " + own.first())
                                .filter(_ -> !own.first().equals(reached.first())),
                        Stream.of(row + " <= " + own.last())
                                .filter(_ -> !own.last().equals(reached.last())))
                .toList();
    }

    private Code innerLoops(int nest) {
        SequencedMap<String, Range> ranges = new LinkedHashMap<>();
        for (String dimension :
                sweep.nesting(nest).subList(1, sweep.nesting(nest).size())) {
            Range range = sweep.domain(nest).range(dimension);
            if (sweep.blocked().contains(dimension)) {
                Sum first = variable("block_" + dimension)
                        .plus(-sweep.shifts(dimension).get(nest));
                range = new Range(
                        syntax.max(first, range.first()), syntax.min(first.plus(blockOf(dimension) - 1), range.last()));
            }
            ranges.put(dimension, range);
        }
        Code loops = nest(nest).loops(ranges);
        boolean declares = ranges.values().stream().limit(1).anyMatch(Range::isSingle);
        return host == Host.C && declares && sweep.nests().size() > 1 ? syntax.block(loops) : loops;
    }

    private Code eachNest(Function<Integer, Code> write) {
        return Code.all(IntStream.range(0, sweep.nests().size())
                .mapToObj(nest -> Code.all(
                        sweep.kernels().size() == 1
                                ? Code.NONE
                                : syntax.comment(sweep.nests().get(nest).stream()
                                        .map(Kernel::name)
                                        .collect(Collectors.joining(", "))),
                        write.apply(nest)))
                .toList());
    }

    /** Of all nests' ranges, each moved by its shift. */
    private Range hull(String dimension) {
        List<Long> lags = sweep.shifts(dimension);
        List<Range> ranges = IntStream.range(0, lags.size())
                .mapToObj(nest -> new Range(
                        sweep.domain(nest).range(dimension).first().plus(lags.get(nest)),
                        sweep.domain(nest).range(dimension).last().plus(lags.get(nest))))
                .toList();
        return new Range(
                extreme(ranges.stream().map(Range::first), syntax::min),
                extreme(ranges.stream().map(Range::last), syntax::max));
    }

    private static Sum extreme(Stream<Sum> sums, BinaryOperator<Sum> choice) {
        return sums.collect(Collectors.toMap(Sum::symbol, sum -> sum, choice, TreeMap::new)).values().stream()
                .reduce(choice)
                .orElseThrow();
    }

    private Code parallel(String variable, Range range, Code body, boolean simd) {
        Code loop = syntax.loop(variable, range.first(), range.last(), 1, body);
        return program.configuration().target().usesThreads()
                ? Code.all(
                        syntax.directive(
                                "omp " + parallelLoop() + (simd ? " simd" : "") + clauses.sharing(body.variables())),
                        loop)
                : loop;
    }

    private String parallelLoop() {
        return host == Host.C ? "parallel for" : "parallel do";
    }

    private NestWriter nest(int nest) {
        return new NestWriter(
                program,
                new Syntax(host, sweep.nests().get(nest).getFirst().place()),
                sweep.nests().get(nest));
    }

    private int blockOf(String dimension) {
        return program.configuration().loops().block().getOrDefault(dimension, 1);
    }

    /** A dimension may be called "step" too. */
    private String name(String role) {
        return program.grid().dimensions().containsKey(role)
                        || sweep.kernels().stream()
                                .anyMatch(kernel -> kernel.domain().dimensions().contains(role))
                ? name(role + "0")
                : program.variable(role);
    }

    private Sum variable(String role) {
        return new Sum(name(role), 0);
    }
}
