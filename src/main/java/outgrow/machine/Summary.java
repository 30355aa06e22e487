package outgrow.machine;

import static outgrow.report.Figures.bytes;
import static outgrow.report.Figures.round;

import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.report.Figures;

/** Machines as text. */
public final class Summary {
    private Summary() {}

    public static void print(Machine machine, PrintStream out) {
        out.println(title(machine));
        out.printf("%n%-29s %17s %7s%n", "", "best", "spread");
        for (Headline line : Headline.of(machine)) {
            out.println(String.format(
                            Locale.ROOT,
                            "%-29s %9s %-7s %6.0f%%  %s",
                            line.name(),
                            round(line.figure().best()),
                            line.unit(),
                            100 * line.figure().spread(),
                            line.remark())
                    .stripTrailing());
        }
        for (Machine.Compiler compiler : machine.compilers()) {
            out.printf("%n%s, %s%n%-29s %34s %34s%n", compiler.name(), compiler.flags(), "", "plain C", "intrinsics");
            for (Machine.Kernel kernel : compiler.kernels()) {
                out.printf(
                        "%-29s %34s %34s%n",
                        kernel.name() + ", " + kernel.precision(),
                        describe(kernel.plain()),
                        describe(kernel.intrinsics()));
            }
        }
        out.println();
        machine.memory().caches().stream()
                .filter(cache -> cache.foundBytes().isEmpty())
                .forEach(cache -> out.println(
                        "The system reports an " + cache.name() + " cache, which the latency curve does not show."));
        machine.methods().forEach(out::println);
        machine.warnings().forEach(warning -> out.println("Warning: " + warning));
    }

    private static String title(Machine machine) {
        Machine.Node node = machine.node();
        return "%s: %s, %s, %s%s"
                .formatted(
                        node.name(),
                        node.processor(),
                        Figures.plural(node.cores(), "core"),
                        bytes(node.memoryBytes()),
                        machine.quick() ? "; measured quickly" : "");
    }

    private static String describe(Machine.Build build) {
        return String.format(
                Locale.ROOT,
                "%s ns, %3.0f%% vector, %8s",
                round(build.nanoseconds().best()),
                100 * build.vectorShare(),
                build.registerBits() == 0 ? "scalar" : build.registerBits() + " bits");
    }

    public static void compare(Machine one, Machine other, PrintStream out) {
        out.printf("A  %s%nB  %s%n%n%-36s %9s %9s%n", title(one), title(other), "", "A", "B");
        Map<String, Headline> ones = byName(one);
        Map<String, Headline> others = byName(other);
        Stream.concat(ones.keySet().stream(), others.keySet().stream())
                .distinct()
                .forEach(name -> {
                    Optional<Headline> a = Optional.ofNullable(ones.get(name));
                    Optional<Headline> b = Optional.ofNullable(others.get(name));
                    Function<Optional<Headline>, String> value = line ->
                            line.map(present -> round(present.figure().best())).orElse("-");
                    out.println("%-36s %9s %9s %-7s  %s"
                            .formatted(
                                    name,
                                    value.apply(a),
                                    value.apply(b),
                                    a.or(() -> b).orElseThrow().unit(),
                                    a.isPresent() && b.isPresent() ? verdict(a.get(), b.get()) : "")
                            .stripTrailing());
                });
        one.warnings().forEach(warning -> out.println("Warning for A: " + warning));
        other.warnings().forEach(warning -> out.println("Warning for B: " + warning));
    }

    /** Machines have different compilers, so each kernel counts with its quickest. */
    private static Map<String, Headline> byName(Machine machine) {
        Stream<Headline> kernels = machine.compilers().stream()
                .flatMap(compiler -> compiler.kernels().stream())
                .map(kernel -> new Headline(
                        "plain " + kernel.name() + ", " + kernel.precision(),
                        "ns",
                        kernel.plain().nanoseconds(),
                        ""));
        return Stream.concat(Headline.of(machine).stream(), kernels)
                .collect(Collectors.toMap(
                        Headline::name,
                        line -> line,
                        (a, b) -> a.figure().best() < b.figure().best() ? a : b,
                        LinkedHashMap::new));
    }

    private static String verdict(Headline a, Headline b) {
        double gain = Math.pow(b.figure().best() / a.figure().best(), a.isBetterWhenLower() ? -1 : 1);
        double factor = Math.max(gain, 1 / gain);
        return !Double.isFinite(factor)
                ? ""
                : factor - 1 <= Math.max(a.figure().spread() + b.figure().spread(), 0.02)
                        ? "alike"
                        : (gain > 1 ? "B" : "A") + " is " + round(factor) + " times as fast";
    }
}
