package outgrow.grid.emit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import outgrow.grid.kernel.Access;
import outgrow.grid.kernel.Domain;
import outgrow.grid.kernel.Kernel;
import outgrow.grid.kernel.Program;
import outgrow.grid.kernel.Storage;
import outgrow.grid.kernel.Sum;
import outgrow.grid.kernel.Sweep;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;
import outgrow.grid.source.Symbol;

/** Times a sweep. The code behind the calls is in timers.h and timers.f90. */
record Timers(Program program, Syntax syntax) {
    static String moduleOf(Source source) {
        return "grid_timers_"
                + Integer.toHexString(source.path().toAbsolutePath().normalize().hashCode());
    }

    Code around(Code loops, Sweep sweep) {
        String start = program.variable("started");
        String timer = program.variable("timer");
        if (syntax.host() == Host.C) {
            return syntax.block(Code.all(
                    syntax.statement("static struct grid_timer " + timer + " = {.name = \"" + sweep.name() + "\"}"),
                    syntax.statement("const double " + start + " = omp_get_wtime()"),
                    loops,
                    syntax.statement("grid_record(&" + timer + ", " + start + ", " + bytesOf(sweep) + ")")));
        }
        return syntax.block(Code.all(
                syntax.line("use grid_timers, only: grid_clock, grid_record"),
                syntax.line("real(8) :: " + start),
                syntax.line(start + " = grid_clock()"),
                loops,
                syntax.line("call grid_record('" + sweep.name() + "', " + start + ", " + bytesOf(sweep) + ")")));
    }

    /** A field counts as read unless the sweep has written it before. */
    private String bytesOf(Sweep sweep) {
        Map<String, String> moves = new LinkedHashMap<>();
        for (Kernel kernel : sweep.kernels()) {
            Set<String> earlier = Set.copyOf(moves.keySet());
            for (Access access : kernel.accesses()) {
                Source source = access.span().source();
                boolean isWhole = !access.subscripts().isEmpty()
                        && access.field().isPresent()
                        && access.name().matches("\\w+");
                boolean reads =
                        !access.mayWrite() || !source.token(access.span().to()).is("=");
                if (isWhole && reads && !earlier.contains("write " + access.key())) {
                    moves.putIfAbsent("read " + access.key(), bytesOf(access, kernel.domain()));
                }
                if (isWhole && access.mayWrite()) {
                    moves.putIfAbsent("write " + access.key(), bytesOf(access, kernel.domain()));
                }
            }
        }
        Map<String, Long> counts = moves.values().stream()
                .collect(Collectors.groupingBy(bytes -> bytes, LinkedHashMap::new, Collectors.counting()));
        String real = syntax.host() == Host.C ? ".0" : "d0";
        return counts.entrySet().stream()
                .map(term -> term.getValue() + real + " * " + term.getKey())
                .reduce((left, right) -> left + " + " + right)
                .orElse("0" + real);
    }

    private String bytesOf(Access access, Domain domain) {
        Storage storage = program.storage(syntax.host());
        Symbol.Field field = access.field().orElseThrow();
        List<String> factors = new ArrayList<>(List.of(
                syntax.host() == Host.C
                        ? "sizeof(*" + access.name() + ")"
                        : "storage_size(" + access.name() + ") / 8"));
        for (String dimension : field.kind().dimensions()) {
            factors.add(Optional.ofNullable(domain.ranges().get(dimension))
                    .flatMap(ranges -> ranges.stream().map(Domain.Range::count).reduce(Sum::plus))
                    .orElse(storage.size(dimension))
                    .operand());
        }
        if (!field.components().isEmpty()) {
            factors.add(storage.componentCount(field));
        }
        return String.join(" * ", factors);
    }
}
