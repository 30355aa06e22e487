package outgrow.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.driver.Environment;
import outgrow.driver.Tools;
import outgrow.machine.Registers.Precision;

/** The generated code does what is counted. */
class KernelsTest {
    @TempDir
    Path directory;

    private Bench bench() throws IOException {
        return new Bench(new Tools(Environment.current()), Effort.QUICK, directory);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachRoundMakesOneFmaForEachLaneOfEachAccumulator(boolean portable) throws IOException {
        Bench bench = bench();
        List<Registers> all = portable ? Registers.of(Set.of(), 0) : bench.registers;
        Library library = bench.library("peaks", Peaks.source(all), Peaks.FLAGS.toArray(String[]::new));
        for (Registers registers : all) {
            for (Precision precision : Precision.values()) {
                assertThat(library.call(Peaks.nameOf(registers, precision), 7))
                        .isEqualTo(7L * registers.accumulators() * registers.lanes(precision));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "x86_64, -march=skylake-avx512, fma avx avx512f, 512", "x86_64, -march=znver2, fma avx, 256",
        "aarch64, -mcpu=neoverse-n1, asimd, 128", "aarch64, -mcpu=neoverse-v1, asimd sve, 256"
    })
    void otherProcessorsGetTheirOwnInstructions(String target, String processor, String features, int bits)
            throws IOException {
        Bench bench = bench();
        List<Registers> all = Registers.of(Set.of(features.split(" ")), bits);
        Path object = bench.compile(
                bench.tools.clang().with("-O3", "-c", "-ffreestanding", "--target=" + target + "-linux-gnu", processor),
                "kernels.o",
                Peaks.source(all) + CompilerKernel.source(all.getLast()),
                Peaks.FLAGS);
        Map<String, List<Instruction>> code = Instruction.parse(bench.tools
                .binaryTool("objdump")
                .orElseThrow()
                .with("-d", "--no-show-raw-insn", object.toString())
                .capture(Duration.ofMinutes(1))
                .text());
        for (Registers registers : all) {
            assertThat(code.get(Peaks.nameOf(registers, Precision.DOUBLE)))
                    .filteredOn(instruction -> instruction.mnemonic().matches("v?fm(add|la|ad).*"))
                    .hasSize(registers.accumulators())
                    .allMatch(instruction -> instruction.vectorBits(bits) == registers.bits());
        }
        for (boolean intrinsics : List.of(false, true)) {
            Instruction.Mix mix = Instruction.Mix.of(
                    code.get(CompilerKernel.MULTIPLY.function(Precision.DOUBLE, intrinsics)), _ -> 1, bits);
            assertThat(mix.registerBits()).isEqualTo(intrinsics ? bits : 0);
        }
    }

    /** Page faults stand in for cycles, which virtual machines do not count. */
    @Test
    void aCounterCountsIfItIsGranted() throws IOException {
        Bench bench = bench();
        assertThat(Clock.count(bench, new Clock.Event(99999, 0), () -> {})).isEmpty();
        try (Bench.Area area = bench.new Area(64 << 20)) {
            var faults = Clock.count(
                    bench, new Clock.Event(1, 2), () -> area.segment().fill((byte) 1));
            assumeTrue(faults.isPresent(), "the kernel grants no counters at all");
            assertThat(faults.getAsLong()).isGreaterThanOrEqualTo(32);
        }
    }
}
