package outgrow.compress;

import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** What became of one variable. {@code seconds} are those of one thread. */
final class Tally {
    private final String name;
    private final long bytes;
    private final double scale;
    private double largestError;
    private double seconds;
    private long storedBytes;

    Tally(Variable source) {
        name = source.path().substring(1);
        bytes = source.isPlain() ? source.bytes() : 0;
        scale = source.scale();
    }

    void add(double error, double moreSeconds) {
        largestError = Math.max(largestError, error * scale);
        seconds += moreSeconds;
    }

    void setStoredBytes(long stored) {
        storedBytes = stored;
    }

    static void print(List<Tally> all, PrintStream out) {
        int width =
                Math.max(all.stream().mapToInt(each -> each.name.length()).max().orElse(0), "variable".length());
        String row = "%-" + width + "s  %12s  %12s  %8s  %13s  %7s%n";
        out.printf(row, "variable", "bytes", "stored", "ratio", "largest error", "MB/s");
        for (Tally each : all) {
            boolean measured = each.bytes > 0 && each.storedBytes > 0;
            out.printf(
                    Locale.ROOT,
                    row,
                    each.name,
                    each.bytes > 0 ? each.bytes : "-",
                    measured ? each.storedBytes : "-",
                    measured ? String.format(Locale.ROOT, "%.2f", (double) each.bytes / each.storedBytes) : "-",
                    each.largestError > 0 ? String.format(Locale.ROOT, "%.4g", each.largestError) : "0",
                    measured ? String.format(Locale.ROOT, "%.0f", each.bytes / 1e6 / each.seconds) : "-");
        }
    }
}
