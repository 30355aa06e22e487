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

    @Test
    void aBadRateIsMisuse() {
        Outcome outcome = Shell.in(directory).run(CLUSTER, "--rate", "fast", "true");
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("usage: scripts/cluster");
    }
}
