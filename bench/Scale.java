import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Counts what one sweep of a large Jacobi solver sends, on more ranks than there are cores. Run it through bench/run. */
public final class Scale {
    private static final long SIDE = 16_000;
    private static final int FEW_SWEEPS = 12;
    private static final int MORE_SWEEPS = 20;
    private static final double MIB = 1 << 20;

    private Scale() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Locale.setDefault(Locale.ROOT);
        System.out.println(
                "| ranks | bytes / ideal | messages of a rank, most | of rank 0 | peak | 1.15 × data / P + 96 MiB |");
        System.out.println("|---|---|---|---|---|---|");
        for (int ranks : List.of(2, 4, 8, 16, 32)) {
            String few = metrics(ranks, FEW_SWEEPS);
            String many = metrics(ranks, FEW_SWEEPS + MORE_SWEEPS);
            double[] messages = inOneSweep(few, many, "messages_sent");
            System.out.printf(
                    "| %d | %.2f | %.0f | %.0f | %.0f MiB | %.0f MiB |%n",
                    ranks,
                    Arrays.stream(inOneSweep(few, many, "bytes_sent")).sum() / (2 * (ranks - 1) * SIDE * Double.BYTES),
                    Arrays.stream(messages).max().orElseThrow(),
                    messages[0],
                    Arrays.stream(byRank(many, "peak_bytes")).max().orElseThrow() / MIB,
                    1.15 * 2 * SIDE * SIDE * Double.BYTES / MIB / ranks + 96);
        }
    }

    private static double[] inOneSweep(String few, String many, String counter) {
        double[] before = byRank(few, counter);
        double[] after = byRank(many, counter);
        return IntStream.range(0, before.length)
                .mapToDouble(rank -> (after[rank] - before[rank]) / MORE_SWEEPS)
                .toArray();
    }

    private static double[] byRank(String metrics, String counter) {
        return Pattern.compile(counter + "\": (\\d+)")
                .matcher(metrics)
                .results()
                .mapToDouble(found -> Double.parseDouble(found.group(1)))
                .toArray();
    }

    private static String metrics(int ranks, int sweeps) throws IOException, InterruptedException {
        String command = "mpirun -n %d --oversubscribe ./jacobi.outgrow %d %d".formatted(ranks, SIDE, sweeps);
        ProcessBuilder builder = new ProcessBuilder(command.split(" ")).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "OMPI_ALLOW_RUN_AS_ROOT", "1",
                        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
                        "OMPI_MCA_pml", "ob1",
                        "OMPI_MCA_btl", "self,vader",
                        "OMP_NUM_THREADS", "1",
                        "OUTGROW_METRICS", "metrics.json"));
        Process process = builder.start();
        List<String> output = process.inputReader().lines().toList();
        if (process.waitFor() != 0) {
            throw new IOException(command + " failed:\n" + String.join("\n", output));
        }
        return Files.readString(Path.of("metrics.json"));
    }
}
