package outgrow.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import outgrow.driver.Environment;
import outgrow.driver.Tools;
import outgrow.profile.trace.Kind;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.Strand;
import outgrow.profile.trace.Trace;
import outgrow.testing.Shell;

/** What real runs leave in their traces. */
class RecordsTest {
    private static final long MS = 1_000_000;

    @TempDir
    Path directory;

    /** Each message and meeting, after the name of the call that has it. */
    private static List<String> transfersOf(Trace trace, int rank) {
        Map<Long, String> names = new HashMap<>();
        List<String> pending = new ArrayList<>();
        List<String> transfers = new ArrayList<>();
        for (Strand record = trace.follow(trace.programThreads().get(rank)); record.next(); ) {
            switch (record.kind) {
                case NAME -> names.put(record.first, record.text());
                case SEND -> pending.add(record.second + " bytes to " + record.peer + ", tag " + record.count);
                case RECEIVE -> pending.add(record.second + " bytes from " + record.peer + ", tag " + record.count);
                case COLLECTIVE -> pending.add(record.count + " meet");
                case CALL -> {
                    String call = names.get(record.site);
                    pending.forEach(transfer -> transfers.add(call + ": " + transfer));
                    pending.clear();
                }
                default -> {}
            }
        }
        return transfers;
    }

    @Test
    void matchedMessagesCountWhereTheyAreFoundAndNonblockingCollectivesWhereTheyComplete() throws IOException {
        Shell shell = Shell.in(directory);
        shell.outgrow(
                        "profile",
                        "-n",
                        2,
                        "-o",
                        "out",
                        "--no-distribute",
                        Shell.ROOT.resolve("src/test/c/profile/deferred.c"))
                .expectSuccess();
        List<String> meetings = List.of(
                "MPI_Barrier: 2 meet",
                "MPI_Wait: 2 meet",
                "MPI_Test: 2 meet",
                "MPI_Waitall: 2 meet",
                "MPI_Waitall: 2 meet",
                "MPI_Waitall: 2 meet",
                "MPI_Waitall: 2 meet");
        try (Trace trace = Trace.open(directory.resolve("out/trace-2"))) {
            assertThat(transfersOf(trace, 0))
                    .startsWith("MPI_Send: 800 bytes to 1, tag 7", "MPI_Send: 24 bytes to 1, tag 8")
                    .endsWith(meetings.toArray(String[]::new))
                    .hasSize(2 + meetings.size());
            assertThat(transfersOf(trace, 1))
                    .startsWith("MPI_Mprobe: 800 bytes from 0, tag 7", "MPI_Improbe: 24 bytes from 0, tag 8")
                    .endsWith(meetings.toArray(String[]::new))
                    .hasSize(2 + meetings.size());
        }
    }

    /** The bounds hold on any machine: no sleep ends early, and no two holds overlap. */
    @Test
    void aLockIsHeldFromWhenItIsTakenUntilItIsGivenUp() throws IOException {
        Shell shell = Shell.in(directory);
        Path source = shell.write("locks.c", """
                #include <omp.h>
                #include <unistd.h>
                omp_lock_t lock;
                int main(void) {
                    omp_init_lock(&lock);
                #pragma omp parallel num_threads(2)
                    {
                        omp_set_lock(&lock);
                        usleep(40000);
                        omp_unset_lock(&lock);
                        usleep(60000);
                    }
                }
                """);
        shell.outgrow("cc", "-O2", "-g", source, "-o", "locks").expectSuccess();
        shell.with("OUTGROW_TRACE", "trace").mpirun(2, "./locks").expectSuccess();
        try (Trace trace = Trace.open(directory.resolve("trace"));
                Lines lines = new Lines(new Tools(Environment.current()))) {
            long[] held = new long[2];
            trace.forEachRecord((record, _) -> {
                if (record.kind == Kind.LOCK && lines.of(record, record.site).line() == 8) {
                    held[record.rank()] += record.second;
                }
            });
            assertThat(Math.min(held[0], held[1])).isGreaterThanOrEqualTo(40 * MS);
            assertThat(held[0] + held[1]).isLessThanOrEqualTo(trace.end() - 60 * MS);
        }
    }
}
