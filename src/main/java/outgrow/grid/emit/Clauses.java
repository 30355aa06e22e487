package outgrow.grid.emit;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.grid.config.Target;
import outgrow.grid.kernel.Access;
import outgrow.grid.kernel.Coordinate;
import outgrow.grid.kernel.Domain;
import outgrow.grid.kernel.Kernel;
import outgrow.grid.kernel.Program;
import outgrow.grid.kernel.Storage;
import outgrow.grid.kernel.Sum;
import outgrow.grid.source.Host;
import outgrow.grid.source.Symbol;
import outgrow.grid.source.Symbol.Trait;

/** The clauses of a directive over some kernels. Each part starts with a blank, or is empty. */
record Clauses(Program program, Host host, List<Kernel> kernels) {
    /** {@code variables} are the translation's own. C declares those where they are private. */
    String privates(Set<String> variables) {
        return clause(
                "private(",
                Stream.concat(
                        host == Host.C ? Stream.empty() : variables.stream(),
                        kernels.stream().flatMap(kernel -> kernel.scalars().own().stream())));
    }

    String sharing(Set<String> variables) {
        return privates(variables)
                + clause("firstprivate(", kernels.stream().flatMap(kernel -> kernel.scalars().copied().stream()))
                + kernels.stream()
                        .flatMap(kernel -> kernel.scalars().reductions().entrySet().stream())
                        .map(reduction -> " reduction(" + reduction.getValue() + " : " + reduction.getKey() + ")")
                        .collect(Collectors.joining());
    }

    /** The compilers find Fortran's plain arrays, and C's of known size, by themselves. */
    String mapping() {
        boolean offload = program.configuration().target() == Target.OFFLOAD;
        Map<String, String> fields = new TreeMap<>();
        Map<String, String> arrays = new TreeMap<>();
        for (Kernel kernel : kernels) {
            for (Access access : kernel.accesses()) {
                if (access.field().isPresent()) {
                    fields.put(
                            access.key(),
                            sectionOf(access.name(), access.symbol().orElseThrow(), program.storage(host)));
                } else if (host == Host.C
                        && access.has(Trait.POINTER)
                        && !access.subscripts().isEmpty()) {
                    arrays.put(access.key(), access.name() + "[0:" + lengthOf(access, kernel.domain()) + "]");
                }
            }
        }
        Set<String> written = kernels.stream()
                .flatMap(kernel -> kernel.accesses().stream())
                .filter(Access::mayWrite)
                .map(Access::key)
                .collect(Collectors.toSet());
        return clause(offload ? "map(alloc : " : "present(", fields.values().stream())
                + clause(
                        offload ? "map(to : " : "copyin(",
                        arrays.keySet().stream()
                                .filter(key -> !written.contains(key))
                                .map(arrays::get))
                + clause(
                        offload ? "map(tofrom : " : "copy(",
                        arrays.keySet().stream().filter(written::contains).map(arrays::get));
    }

    static String sectionOf(String name, Symbol field, Storage storage) {
        return storage.host() == Host.C ? name + "[0:" + storage.length(field) + "]" : name;
    }

    private Sum lengthOf(Access access, Domain domain) {
        Coordinate first = access.subscripts().getFirst();
        return first.along()
                .filter(dimension -> program.grid().dimensions().containsKey(dimension)
                        && access.name().matches("\\w+"))
                .map(dimension -> program.storage(host)
                        .lastInside(domain.location(), dimension)
                        .plus(1))
                .orElseThrow(
                        () -> access.span()
                                .first()
                                .error(
                                        "cannot tell how much of '" + access.name() + "' to copy to the device",
                                        "Make it a field or an array of known size, or let its first subscript be a coordinate."));
    }

    private static String clause(String opening, Stream<String> names) {
        String list = names.distinct().collect(Collectors.joining(", "));
        return list.isEmpty() ? "" : " " + opening + list + ")";
    }
}
