package outgrow.compress;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Outputs;

/** A directory beside the result, in which it is made. So the result appears whole or not at all. */
final class Output implements AutoCloseable {
    private final Path target;
    private final Path directory;
    private final Thread onInterrupt = new Thread(this::remove);

    Output(Path named) throws IOException {
        Outputs.requireWritable(named);
        if (Files.exists(named) && !Files.isRegularFile(named)) {
            throw Outputs.unwritable(named, "it is not a regular file");
        }
        target = Files.exists(named) ? named.toRealPath() : named.toAbsolutePath();
        try {
            directory = Files.createTempDirectory(target.resolveSibling("."), ".outgrow-");
        } catch (IOException e) {
            throw Outputs.unwritable(named, Failure.reasonFor(e));
        }
        Runtime.getRuntime().addShutdownHook(onInterrupt);
    }

    Path draft() {
        return directory.resolve("result");
    }

    Path scratch() {
        return directory.resolve("scratch");
    }

    /** The result may replace the only copy of the data, so it reaches the disk first. */
    void finish() throws IOException {
        try (FileChannel channel = FileChannel.open(draft())) {
            channel.force(true);
        }
        if (Files.exists(target)) {
            Files.setPosixFilePermissions(draft(), Files.getPosixFilePermissions(target));
        }
        Files.move(draft(), target, StandardCopyOption.ATOMIC_MOVE);
    }

    private void remove() {
        Stream.of(draft(), scratch(), directory).forEach(path -> path.toFile().delete());
    }

    @Override
    public void close() {
        remove();
        Runtime.getRuntime().removeShutdownHook(onInterrupt);
    }
}
