package outgrow.grid;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import outgrow.grid.kernel.Kernel;
import outgrow.grid.kernel.Program;
import outgrow.grid.kernel.Run;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Symbol;

/**
 * What the sources leave open to a configuration.
 *
 * @param domains the dimensions of each loop
 * @param fusions the groups of loops that the configuration would fuse if it fused all
 * @param structures the largest sets of global fields that could be stored together
 */
public record Choices(
        Set<Set<String>> domains, List<List<String>> fusions, boolean hasComponents, List<List<String>> structures) {
    static Choices of(Program program, List<Symbol> globalFields, List<Run> runs) {
        List<Kernel> kernels =
                runs.stream().flatMap(run -> run.kernels().stream()).toList();
        Set<String> named = new HashSet<>();
        for (Source source : program.tree().all()) {
            List<Span> allocations = source.all()
                    .positions()
                    .filter(at -> source.token(at).text().matches("(?i)(DE)?ALLOC"))
                    .mapToObj(at -> source.all()
                            .slice(at, source.all().slice(at, source.all().to()).find(";")))
                    .toList();
            source.all()
                    .positions()
                    .filter(at -> !source.token(at + 1).matches("[(\\[]")
                            && !source.declarations().containsKey(at)
                            && !source.listedNames().contains(at))
                    .filter(at -> allocations.stream().noneMatch(allocation -> allocation.holds(at)))
                    .forEach(at -> named.add(source.token(at).key()));
        }
        Collection<List<String>> alike = globalFields.stream()
                .filter(symbol -> symbol.field().orElseThrow().components().isEmpty() && !named.contains(symbol.key()))
                .collect(Collectors.groupingBy(
                        symbol -> symbol.type() + symbol.field().orElseThrow().kind(),
                        TreeMap::new,
                        Collectors.mapping(Symbol::key, Collectors.toList())))
                .values();
        return new Choices(
                kernels.stream()
                        .map(kernel -> Set.copyOf(kernel.domain().iterated()))
                        .collect(Collectors.toSet()),
                runs.stream()
                        .filter(run -> run.expansions().size() > 1)
                        .flatMap(run -> run.sweeps(program.configuration().fusingAll()).stream())
                        .map(sweep -> sweep.kernels().stream().map(Kernel::name).toList())
                        .filter(names -> names.size() > 1)
                        .distinct()
                        .toList(),
                kernels.stream()
                        .flatMap(kernel -> kernel.accesses().stream())
                        .flatMap(access -> access.field().stream())
                        .anyMatch(field -> !field.components().isEmpty()),
                alike.stream()
                        .map(keys -> keys.stream().distinct().toList())
                        .filter(keys -> keys.size() > 1)
                        .toList());
    }
}
