package outgrow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.Metrics;
import outgrow.testing.Metrics.Rank;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** Speed and memory, judged by counters. */
@Tag("alone")
class CountersTest {
    private static final long MIB = 1 << 20;
    private static final long PAGE = 4096;
    private static final int SWEEPS = 20;

    /**
     * Which rank first gets to a page on the border between two is a race, so two runs may differ by a few faults
     * while they settle, and by more on a busy machine. The allowance stays well below one for each further sweep.
     */
    private static final int SETTLING_FAULTS_PER_RANK = 6;

    private static final int SETTLING_FAULTS_PER_RANK_WITHOUT_FOOTPRINTS = 50;

    private static final int MORE_SWEEPS = 200;

    /** Without footprints that race is for whole blocks, and decides over some 8 MB: half a page for each of these. */
    private static final int MORE_SWEEPS_WITHOUT_FOOTPRINTS = 4000;

    @TempDir
    Path directory;

    @ParameterizedTest(name = "{0} ranks")
    @ValueSource(ints = {2, 4})
    void furtherSweepsAddNoFaultsAndOnlyHaloBytes(int ranks) throws IOException {
        long side = 2048;
        Path jacobi = Subject.of("bench/workloads/jacobi.c").distributed();
        Metrics few = Metrics.of(Shell.in(directory), ranks, jacobi, side, SWEEPS);
        Metrics many = Metrics.of(Shell.in(directory), ranks, jacobi, side, SWEEPS + MORE_SWEEPS);
        assertSteady(few, many, side * Double.BYTES, MORE_SWEEPS, SETTLING_FAULTS_PER_RANK);
        int barriersEachSweep = 2;
        int rounds = Integer.numberOfTrailingZeros(ranks);
        assertThat((many.total(Rank::messagesSent) - few.total(Rank::messagesSent)) / MORE_SWEEPS)
                .isLessThanOrEqualTo((long) ranks * (barriersEachSweep * rounds + 1));
    }

    @Test
    void aStencilWithoutAFootprintSettlesToo() throws IOException {
        Path stencil = Subject.of("src/test/c/programs/flat_stencil.c").distributed();
        Metrics few = Metrics.of(Shell.in(directory), 2, stencil, 300);
        Metrics many = Metrics.of(Shell.in(directory), 2, stencil, 300 + MORE_SWEEPS_WITHOUT_FOOTPRINTS);
        assertSteady(
                few,
                many,
                2048 * Double.BYTES,
                MORE_SWEEPS_WITHOUT_FOOTPRINTS,
                SETTLING_FAULTS_PER_RANK_WITHOUT_FOOTPRINTS);
    }

    @Test
    void aRowThatOneRankGoesOnWritingAloneStopsTravelling() throws IOException {
        Path program = Subject.of("src/test/c/programs/stray_row.c").distributed();
        Metrics few = Metrics.of(Shell.in(directory), 2, program, 300);
        Metrics many = Metrics.of(Shell.in(directory), 2, program, 300 + MORE_SWEEPS);
        assertThat((many.total(Rank::bytesSent) - few.total(Rank::bytesSent)) / MORE_SWEEPS)
                .isLessThan(PAGE / 4);
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"c/programs/halos.c", "fortran/programs/halos.f90"})
    void aStencilWaitsOnlyForItsNeighboursAndSendsItsHalosEarly(String source) throws IOException {
        Subject subject = Subject.of("src/test/" + source);
        Shell shell = Shell.in(directory).with("OUTGROW_OVERLAP", "always");
        subject.assertAgrees(shell, 5, 5);
        assertThat(Metrics.of(shell, 5, subject.distributed()).ranks()).allSatisfy(rank -> {
            assertThat(rank.weakBarriers()).as("in 100 steps").isGreaterThan(100);
            assertThat(rank.overlaps()).isGreaterThan(100);
        });
    }

    @Test
    void footprintsReplaceFaults() throws IOException {
        Path model = Subject.of("bench/workloads/shallow_water.c").distributed();
        Shell shell = Shell.in(directory);
        long with = Metrics.of(shell, 2, model, 2000, 3, 0, "-").total(Rank::faults);
        long without = Metrics.of(shell.with("OUTGROW_FOOTPRINTS", "off"), 2, model, 2000, 3, 0, "-")
                .total(Rank::faults);
        assertThat(with).isLessThan(40).isLessThan(without / 4);
    }

    @Test
    void fortransArraySectionsHaveFootprints() throws IOException {
        Metrics metrics = Metrics.of(
                Shell.in(directory),
                2,
                Subject.of("src/test/fortran/programs/sections.f90").distributed());
        assertThat(metrics.total(Rank::faults)).isLessThan(40);
        assertThat(metrics.total(Rank::bytesSent)).as("of 32 MB of arrays").isLessThan(5 * MIB);
    }

    @ParameterizedTest(name = "footprints {0}")
    @ValueSource(strings = {"on", "off"})
    void dataThatSerialCodeWritesIsDivided(String footprints) throws IOException {
        long side = 6000;
        Shell shell = Shell.in(directory).with("OUTGROW_FOOTPRINTS", footprints);
        Metrics metrics =
                Metrics.of(shell, 4, Subject.of("bench/workloads/jacobi.c").distributed(), side, 3);
        assertDivided(metrics, 2 * side * side * Double.BYTES);
    }

    @Test
    void aSerialInitialisationRunsWhereItsDataWillBeUsed() throws IOException {
        Metrics metrics = Metrics.of(
                Shell.in(directory), 3, Subject.of("bench/workloads/jacobi.c").distributed(), 3000, 2);
        assertThat(metrics.total(Rank::bytesSent)).as("of 137 MiB of data").isLessThan(4 * MIB);
    }

    @Test
    void automaticArraysAreDivided() throws IOException {
        long side = 6000;
        Metrics metrics = Metrics.of(
                Shell.in(directory),
                4,
                Subject.of("src/test/fortran/programs/automatic.f90").distributed(),
                side);
        assertDivided(metrics, 2 * side * side * Double.BYTES);
        assertThat(metrics.total(Rank::bytesSent))
                .as("the serial loop is split, and the parallel one has a footprint")
                .isLessThan(32 * MIB);
    }

    @Test
    void writingAFileDoesNotGatherTheData() throws IOException {
        long side = 5000;
        Path model = Subject.of("bench/workloads/shallow_water.c").distributed();
        assertDivided(Metrics.of(Shell.in(directory), 4, model, side, 2, 1, "out.nc"), 5 * side * side * Float.BYTES);
    }

    @Test
    void updatesThatOnlyAccumulateTravelInBatches() throws IOException {
        Path program = Subject.of("src/test/c/programs/accumulation.c").distributed();
        Metrics metrics = Metrics.of(Shell.in(directory), 2, program, 2_000_000);
        assertThat(metrics.total(Rank::messagesSent))
                .as("for ten million updates")
                .isLessThan(3000);
    }

    @Test
    void anArrayThatIsAllocatedClearedAndCopiedInEachStepStaysInPlace() throws IOException {
        Path program = Subject.of("src/test/c/programs/block_writes.c").distributed();
        long few = Metrics.of(Shell.in(directory), 3, program, 5).total(Rank::bytesSent);
        long many = Metrics.of(Shell.in(directory), 3, program, 25).total(Rank::bytesSent);
        assertThat((many - few) / 20).as("for 4.5 MB written").isLessThan(64 * PAGE);
    }

    @Test
    void aFortranLoopWithAReductionTakesOneForkAndOneJoin() throws IOException {
        Shell shell = Shell.in(directory);
        shell.write("sums.f90", """
                program sums
                  character(8) :: argument
                  integer :: steps, step, i, total
                  call get_command_argument(1, argument)
                  read (argument, *) steps
                  total = 0
                  do step = 1, steps
                    !$omp parallel do reduction(+:total)
                    do i = 1, 100
                      total = total + i
                    end do
                  end do
                  if (total /= 5050 * steps) error stop
                end program
                """);
        shell.outgrow("fc", "-O2", "sums.f90", "-o", "sums").expectSuccess();
        long few = Metrics.of(shell, 2, directory.resolve("sums"), 100).total(Rank::messagesSent);
        long many = Metrics.of(shell, 2, directory.resolve("sums"), 1100).total(Rank::messagesSent);
        assertThat((many - few + 500) / 1000)
                .as("messages of two ranks in a step")
                .isEqualTo(4);
    }

    @Test
    void aFreedArrayMakesRoomForSmallOnes() throws IOException {
        Shell shell = Shell.in(directory);
        shell.write("rows.c", """
                #include <stdlib.h>
                enum { BYTES = 150 << 20, ROW = 1024 };
                char *array;
                int main(void) {
                    array = malloc(BYTES);
                #pragma omp parallel for
                    for (long i = 0; i < BYTES; i += ROW) array[i] = 1;
                    free(array);
                    for (long i = 0; i < BYTES; i += ROW) array = malloc(ROW), *array = 1;
                }
                """);
        shell.outgrow("cc", "-O0", "rows.c", "-o", "rows").expectSuccess();
        assertThat(Metrics.of(shell, 2, directory.resolve("rows")).total(Rank::peakBytes))
                .isLessThan(280 * MIB);
    }

    @Test
    void smallRegionsThatAreGatheredSendNothing() throws IOException {
        Path jacobi = Subject.of("bench/workloads/jacobi.c").distributed();
        Shell shell = Shell.in(directory).with("OUTGROW_SMALL_REGIONS", "gather");
        assertThat(Metrics.of(shell, 2, jacobi, 20, 2000).total(Rank::messagesSent))
                .as("of 8,000 when they are spread")
                .isLessThan(4000);
    }

    private static void assertSteady(Metrics few, Metrics many, long rowBytes, int moreSweeps, long faultsPerRank) {
        int ranks = few.ranks().size();
        // A row travels as the pages that it overlaps, with one bit for each byte to tell which have changed.
        long mostForOneRow = (rowBytes + 2 * PAGE) * 9 / 8;
        long haloBytes = 2L * (ranks - 1) * rowBytes;
        assertThat(many.total(Rank::faults) - few.total(Rank::faults)).isLessThanOrEqualTo(faultsPerRank * ranks);
        assertThat((many.total(Rank::bytesSent) - few.total(Rank::bytesSent)) / moreSweeps)
                .isBetween(haloBytes / 2, 2L * (ranks - 1) * mostForOneRow);
    }

    private static void assertDivided(Metrics metrics, long dataBytes) {
        long share = dataBytes / metrics.ranks().size();
        assertThat(metrics.version()).isEqualTo(1);
        assertThat(metrics.seconds()).isPositive();
        assertThat(metrics.ranks())
                .allSatisfy(
                        rank -> assertThat(rank.peakBytes()).isBetween(share * 3 / 4, share * 115 / 100 + 96 * MIB));
    }
}
