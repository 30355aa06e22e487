package outgrow.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;
import outgrow.profile.model.Efficiency;
import outgrow.profile.model.Network;
import outgrow.profile.trace.Trace;
import outgrow.report.Json;

class ReplayTest {
    @TempDir
    Path directory;

    private Report report() throws IOException {
        return new Reporter(Environment.current(), false, Optional.empty(), List.of())
                .report(List.of(directory), (_, _) -> {});
    }

    @Test
    void separatesImbalanceSerialisationAndTransfer() throws IOException {
        new TraceWriter(0, 2).computes(4).meets(1).computes(1).endsIn(directory);
        new TraceWriter(1, 2).computes(2).meets(3).computes(2).endsIn(directory);
        Efficiency found = report().study().runs().getFirst().efficiency();
        assertThat(new double[] {found.loadBalance(), found.serialisation(), found.transfer(), found.parallel()})
                .containsExactly(new double[] {0.9, 5.0 / 6, 6.0 / 7, 9.0 / 14}, within(1e-9));
    }

    @Test
    void aPipelineIsSerialOnAnyNetworkAndPaysForEachHop() throws IOException {
        new TraceWriter(0, 3).computes(2).sends(1, 1000, 1).endsIn(directory);
        new TraceWriter(1, 3).receives(0, 3).computes(2).sends(2, 1000, 1).endsIn(directory);
        new TraceWriter(2, 3).receives(1, 6).computes(2).endsIn(directory);
        try (Trace trace = Trace.open(directory)) {
            assertThat(Replay.predict(trace, Network.IDEAL)).isEqualTo(6.0 * TraceWriter.SECOND);
            assertThat(Replay.predict(trace, new Network(500, new TreeMap<>(Map.of(1024L, 2.0)))))
                    .isEqualTo(6.0 * TraceWriter.SECOND + 2 * (500 + 1000 / 2.0));
        }
    }

    @Test
    void burstsOfTwoLengthsAtOnePlaceAreTwoPhases() throws IOException {
        TraceWriter rank = new TraceWriter(0, 1);
        for (int step = 0; step < 10; step++) {
            rank.computes(step % 5 == 0 ? 40 : 2).meets(1);
        }
        rank.endsIn(directory);
        assertThat(report().phases())
                .map(phase -> phase.bursts() + " of " + phase.meanSeconds())
                .containsExactly("2 of 40.0", "8 of 2.0");
    }

    @Test
    void aRankWithoutATraceIsLeftOut() throws IOException {
        new TraceWriter(0, 2).computes(1).receives(1, 1).meets(1).computes(1).endsIn(directory);
        Report report = report();
        assertThat(report.complete()).isFalse();
        assertThat(report.warnings())
                .anyMatch(warning -> warning.startsWith("1 of the 2 ranks left no readable trace"));
        assertThat(report.study().runs().getFirst().idealSeconds()).isEqualTo(2);
    }

    private void unpackSample() throws IOException {
        for (String name : List.of("0.trace", "1.trace")) {
            try (InputStream packed = new GZIPInputStream(
                    Files.newInputStream(Path.of("src/test/resources/formats/trace-1", name + ".gz")))) {
                Files.write(directory.resolve(name), packed.readAllBytes());
            }
        }
    }

    @Test
    void readsVersion1() throws IOException {
        unpackSample();
        Report report = report();
        assertThat(report.complete()).isTrue();
        assertThat(report.data().total().bytes()).isEqualTo(5_552_224);
        assertThat(report.data().total().messages()).isEqualTo(518);
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("is gone or has changed"));
    }

    @Test
    void aDamagedTraceOpensOrIsRefusedByName() throws IOException {
        Random random = new Random(9);
        for (int trial = 0; trial < 150; trial++) {
            unpackSample();
            Path file = directory.resolve(random.nextInt(2) + ".trace");
            byte[] bytes = Files.readAllBytes(file);
            int place = random.nextInt(4) == 0 ? random.nextInt(200) : (1 << 16) + random.nextInt(8000);
            bytes[place] = (byte) random.nextInt();
            Files.write(file, random.nextBoolean() ? bytes : Arrays.copyOf(bytes, place));
            try {
                assertThat(Json.write(report())).contains("load_balance");
            } catch (Failure refusal) {
                assertThat(refusal).hasMessageContaining(file.toString());
            }
        }
    }
}
