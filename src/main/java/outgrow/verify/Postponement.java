package outgrow.verify;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** While this is open, a signal interrupts the thread that opened it, and gives it time to delete its large copies. */
final class Postponement implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 10;

    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    Postponement() {
        Thread owner = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!closed.isDone()) {
                owner.interrupt();
                closed.completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
                        .join();
            }
        }));
    }

    @Override
    public void close() {
        closed.complete(true);
    }
}
