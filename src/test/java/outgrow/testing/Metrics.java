package outgrow.testing;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToLongFunction;

/** The file that OUTGROW_METRICS names. */
public record Metrics(int version, double seconds, List<Rank> ranks) {
    public record Rank(
            long peakBytes, long faults, long messagesSent, long bytesSent, long weakBarriers, long overlaps) {}

    public static Metrics of(Shell shell, int ranks, Object... command) throws IOException {
        Path file = shell.directory().resolve("metrics.json");
        shell.with("OUTGROW_METRICS", file).mpirun(ranks, command).expectSuccess();
        return new GsonBuilder()
                .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
                .create()
                .fromJson(Files.readString(file), Metrics.class);
    }

    public long total(ToLongFunction<Rank> counter) {
        return ranks.stream().mapToLong(counter).sum();
    }
}
