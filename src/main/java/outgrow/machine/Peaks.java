package outgrow.machine;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.driver.Command;
import outgrow.machine.Registers.Precision;

/** The floating-point peak, from FMAs that wait neither for memory nor for each other. */
final class Peaks {
    private static final int FLOPS_IN_AN_FMA = 2;
    private static final double USUAL_FMAS_IN_A_CYCLE = 2;
    private static final Pattern CYCLES = Pattern.compile("Block RThroughput: ([\\d.]+)");

    private Peaks() {}

    static String nameOf(Registers registers, Precision precision) {
        return "fma_" + registers.bits() + "_" + precision.type;
    }

    /** Each FMA adds one to each lane of its accumulator, and the function returns the sum of all lanes. */
    static String source(Registers registers, Precision precision) {
        List<String> sums = IntStream.range(0, registers.accumulators())
                .mapToObj(i -> "sum" + i)
                .toList();
        Function<Function<String, String>, String> each =
                statement -> sums.stream().map(statement).collect(Collectors.joining("\n"));
        // In plain C, the compiler would take a product that never changes out of the loop.
        boolean isPlainC = registers.bits() == 0 || registers.family() == Registers.Family.PORTABLE;
        return registers.operations(precision)
                + """
                long %1$s(long rounds) {
                    volatile %2$s unknown = 1, lanes[LANES];
                    VECTOR one = SPLAT(unknown), other = SPLAT(unknown);
                    %3$s
                    for (long round = 0; round < rounds; round++) {
                        %4$s
                    }
                    long total = 0;
                    %5$s
                    return total;
                }
                """.formatted(
                        nameOf(registers, precision),
                        precision.type,
                        each.apply(sum -> "VECTOR " + sum + " = SPLAT(unknown - 1);"),
                        each.apply(sum -> sum
                                + (isPlainC ? " = FMA(" + sum + ", one, other); " : " = FMA(one, other, " + sum + "); ")
                                + registers.pinInRegister(sum)),
                        each.apply(sum -> "STORE((" + precision.type + " *)lanes, " + sum
                                + "); for (int i = 0; i < LANES; i++) total += (long)lanes[i];"));
    }

    static String source(List<Registers> all) {
        return all.stream()
                .flatMap(registers -> Stream.of(Precision.values()).map(precision -> source(registers, precision)))
                .collect(Collectors.joining());
    }

    static final List<String> FLAGS =
            List.of("-ffp-contract=fast", "-fno-slp-vectorize", "-fno-vectorize", "-fno-unroll-loops");

    static List<Machine.Peak> measure(Bench bench, double gigahertz) throws IOException {
        Library library = bench.library("peaks", source(bench.registers), FLAGS.toArray(String[]::new));
        if (bench.widest().family() == Registers.Family.PORTABLE) {
            bench.warnings.add(
                    "There are no FMA kernels for this processor. Portable C stands in, which may stay well below the peak.");
        }
        List<Machine.Peak> peaks = new ArrayList<>();
        boolean modelled = true;
        for (Registers registers : bench.registers) {
            for (Precision precision : Precision.values()) {
                Library.Routine kernel = library.routine(nameOf(registers, precision));
                double flops = (double) FLOPS_IN_AN_FMA * kernel.call(1);
                IntFunction<Figure> on = cores -> bench.effort
                        .thorough()
                        .time(rounds -> bench.onCores(cores, _ -> kernel.call(rounds)))
                        .billionsOf(flops * cores);
                Optional<Double> issued = fmasInACycle(bench, registers, precision);
                modelled &= issued.isPresent();
                Figure oneCore = on.apply(1);
                double theory =
                        issued.orElse(USUAL_FMAS_IN_A_CYCLE) * FLOPS_IN_AN_FMA * registers.lanes(precision) * gigahertz;
                long missedUnits = Math.max(Math.round(oneCore.best() / theory), 1);
                if (missedUnits > 1) {
                    bench.methods.add(
                            "A core makes more FMAs (%s, %s) than expected, so that theoretical peak has been multiplied by %d."
                                    .formatted(registers.name(), precision.word(), missedUnits));
                }
                peaks.add(new Machine.Peak(
                        registers.name(),
                        precision.word(),
                        oneCore,
                        bench.cores() == 1 ? oneCore : on.apply(bench.cores()),
                        theory * missedUnits));
            }
        }
        bench.methods.add("The theoretical peak is at the clock of one busy core, and "
                + (modelled
                        ? "takes the FMAs in a cycle from LLVM's model of the processor."
                        : "assumes two FMAs in a cycle, since llvm-mca does not tell."));
        return peaks;
    }

    private static Optional<Double> fmasInACycle(Bench bench, Registers registers, Precision precision)
            throws IOException {
        int count = 12;
        Optional<Command> analyser = bench.tools.binaryTool("mca");
        String block = IntStream.range(0, count)
                .boxed()
                .flatMap(i -> registers.instruction(precision, i).stream())
                .collect(Collectors.joining("\n"));
        if (analyser.isEmpty() || block.isEmpty()) {
            return Optional.empty();
        }
        Matcher cycles = CYCLES.matcher(analyser.get()
                .with(
                        "-mcpu=native",
                        "-iterations=1",
                        bench.write("block.s", block).toString())
                .capture(Duration.ofSeconds(10))
                .text());
        return cycles.find() ? Optional.of(count / Double.parseDouble(cycles.group(1))) : Optional.empty();
    }
}
