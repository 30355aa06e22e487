package outgrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** Runs across network namespaces, where the ranks share neither a host name nor memory. */
class ClusterTest {
    private static final int SKIPPED = 77;
    private static final Path CLUSTER = Shell.ROOT.resolve("scripts/cluster");

    @TempDir
    Path directory;

    @Test
    void threeNodesGiveTheSameAnswerAndAreRemoved() {
        Subject cg = Subject.of("bench/workloads/cg.c");
        Shell shell = Shell.in(directory);
        String namespacesBefore = shell.run("sh", "-c", "ip netns list").out();
        Outcome outcome = shell.run(CLUSTER, "--nodes", 3, "--rate", "1gbit", cg.distributed(), 50, 20);
        assertThat(shell.run("sh", "-c", "ip netns list").out()).isEqualTo(namespacesBefore);
        assumeTrue(outcome.status() != SKIPPED, outcome.err());
        assertThat(outcome.expectSuccess())
                .isEqualTo(
                        shell.with("OMP_NUM_THREADS", 3).run(cg.stock(), 50, 20).expectSuccess());
    }

    /** Open MPI chooses other parts for a file when its ranks lie on several nodes. */
    @Test
    void twoNodesWriteOneFile() {
        Subject model = Subject.of("bench/workloads/shallow_water.c");
        Shell nodes = Shell.in(directory.resolve("nodes")).with("OUTGROW_NETCDF_SMALL", "1K");
        Shell threads = Shell.in(directory.resolve("threads")).with("OMP_NUM_THREADS", 2);
        Outcome outcome = nodes.run(CLUSTER, model.distributed(), 200, 4, 2, "out.nc");
        assumeTrue(outcome.status() != SKIPPED, outcome.err());
        assertThat(outcome.expectSuccess())
                .isEqualTo(threads.run(model.stock(), 200, 4, 2, "out.nc").expectSuccess());
        assertThat(Subject.filesIn(nodes)).containsKey("out.nc").isEqualTo(Subject.filesIn(threads));
    }

    /** One rank is silent for longer than the timeout, which is no reason to stop. Then the link between them goes. */
    @Test
    void aCutLinkEndsTheJob() {
        Shell shell = Shell.in(directory).with("OUTGROW_LINK_TIMEOUT", 2);
        shell.write("cut.c", """
                #include <stdio.h>
                #include <stdlib.h>
                int main(void) {
                    for (volatile int step = 0;; step++) {
                #pragma omp parallel
                        __asm__ volatile("");
                        if (step == 1) system("rank=$PPID; kill -STOP $rank; sleep 4; kill -CONT $rank");
                        if (step == 2) puts("survived"), fflush(stdout), system("ip route add blackhole 10.77.0.2");
                    }
                }
                """);
        shell.outgrow("cc", "cut.c").expectSuccess();
        Outcome outcome = shell.run(CLUSTER, shell.directory().resolve("a.out"));
        assumeTrue(outcome.status() != SKIPPED, outcome.err());
        assertThat(outcome.out()).isEqualTo("survived\n");
        assertThat(outcome.err())
                .containsPattern("the link to node(1, which runs rank 0|2, which runs rank 1), has been dead");
        assertThat(outcome.status()).isEqualTo(1);
    }

    @Test
    void aBadRateIsMisuse() {
        Outcome outcome = Shell.in(directory).run(CLUSTER, "--rate", "fast", "true");
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("usage: scripts/cluster");
    }
}
