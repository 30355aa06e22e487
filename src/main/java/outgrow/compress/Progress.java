package outgrow.compress;

import java.util.Locale;
import outgrow.diagnostics.StandardStream;

/** A bar on standard error, if that is a terminal. */
final class Progress implements AutoCloseable {
    private static final int WIDTH = 40;

    private final long total;
    private final boolean shown = StandardStream.ERROR.isTerminal();
    private long done;

    Progress(long total) {
        this.total = Math.max(total, 1);
    }

    void advance(long bytes) {
        done += bytes;
        int filled = Math.clamp(done * WIDTH / total, 0, WIDTH);
        if (shown) {
            System.err.printf(
                    Locale.ROOT,
                    "\r[%s%s] %3d%% of %.1f MB",
                    "#".repeat(filled),
                    ".".repeat(WIDTH - filled),
                    done * 100 / total,
                    total / 1e6);
        }
    }

    @Override
    public void close() {
        if (shown) {
            System.err.print("\r" + " ".repeat(2 * WIDTH - 1) + "\r");
        }
    }
}
