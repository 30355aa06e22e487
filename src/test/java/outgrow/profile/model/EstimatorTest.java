package outgrow.profile.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.profile.model.Estimator.Accesses;

/** LULESH in Johnson's thesis. The accesses are its table 6.6 of times without a cache, divided by the latencies. */
class EstimatorTest {
    private static final Accesses VOLATILE = new Accesses(299.74 / 12.57e-9, 54.94 / 12.57e-9);
    private static final Accesses ANCILLARY = new Accesses(448.84 / 12.57e-9, 440.45 / 12.57e-9);
    private static final Accesses PERSISTENT = new Accesses(937.50 / 33.808e-9, 1403.65 / 183.4e-9);
    private static final Accesses ALL = VOLATILE.plus(ANCILLARY).plus(PERSISTENT);

    /** The thesis weights the miss rates by core without printing them, so their product is fitted to its times. */
    private static final Estimator LULESH = new Estimator(8, 16.574 + 0.123, 0.002149, 5.63e-4);

    @ParameterizedTest
    @CsvSource({"pcram, 17.71, 18.06, 19.96", "nand, 576.20, 932.25, 3074.59", "ssd, 1482.11, 2681.82, 5278.75"})
    void reproducesThePublishedTimes(String name, double hybrid, double mapped, double exclusive) {
        Device device = Device.named(name);
        assertThat(LULESH.estimate(Map.of(Device.DRAM, ALL)).seconds()).isCloseTo(17.17, withinPercentage(1));
        assertThat(LULESH.estimate(Map.of(Device.DRAM, VOLATILE.plus(ANCILLARY), device, PERSISTENT))
                        .seconds())
                .isCloseTo(hybrid, withinPercentage(1));
        assertThat(LULESH.estimate(Map.of(Device.DRAM, ANCILLARY, device, VOLATILE.plus(PERSISTENT)))
                        .seconds())
                .isCloseTo(mapped, withinPercentage(1));
        assertThat(LULESH.estimate(Map.of(device, ALL)).seconds()).isCloseTo(exclusive, withinPercentage(1));
    }

    @Test
    void energyIsAccessesLeakageAndRefresh() {
        Device device = new Device(1, "test", 10, 10, 2, 2, 3, 0.5, 2);
        // Two channels are busy for 5 s, after 1 s in the caches.
        Estimator.Estimate estimate = new Estimator(1, 1, 0, 1).estimate(Map.of(device, new Accesses(1e9, 0)));
        assertThat(estimate.seconds()).isCloseTo(6, within(1e-9));
        assertThat(estimate.joules())
                .isCloseTo(0.0111 + 2 + 2 * 3 * 1 + 0.5 * 6 + (0.00321 + 0.01186) * 6, within(1e-9));
    }

    @Test
    void readsAUsersDeviceAndNamesWhatIsWrongWithIt(@TempDir Path directory) throws IOException {
        Path sample = Path.of("src/test/resources/formats/device-1.json");
        assertThat(Device.named(sample.toString())).isEqualTo(new Device(1, "CXL", 250, 300, 0.4, 0.5, 4, 0.2, 1));
        Path edited = Files.writeString(
                directory.resolve("cxl.json"), Files.readString(sample).replace("250", "\"slow\""));
        assertThatThrownBy(() -> Device.named(edited.toString())).hasMessageContaining("'read_ns' must be a number");
        assertThatThrownBy(() -> Device.named("optane")).hasMessageContaining("Name DRAM, PCRAM, NAND, SSD");
    }
}
