package outgrow.verify;

import static java.nio.file.FileVisitResult.CONTINUE;
import static java.nio.file.FileVisitResult.SKIP_SUBTREE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import outgrow.diagnostics.Failure;

/**
 * The user's directory, of which each run gets a copy. A link is replaced by what it leads to, because a program could
 * otherwise write through it.
 */
record WorkingDirectory(Path root, List<Path> directories, List<Path> files) {
    private static final long MAX_BYTES = 1L << 30;
    private static final int MAX_ENTRIES = 20_000;

    /** Reads no file, and gives up as soon as a limit is passed. {@code cache} is left out. */
    static WorkingDirectory survey(Path root, Path cache) throws IOException {
        Surveyor surveyor = new Surveyor(root, cache);
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, surveyor);
        return new WorkingDirectory(root, List.copyOf(surveyor.directories), List.copyOf(surveyor.files));
    }

    void copyTo(Path target) throws IOException {
        for (Path directory : directories) {
            Files.createDirectories(target.resolve(directory));
        }
        for (Path file : files) {
            Files.copy(root.resolve(file), target.resolve(file), COPY_ATTRIBUTES);
        }
    }

    /** An absolute path would lead both runs past their copies, to the user's own files. */
    void refusePathsInto(List<String> arguments) throws IOException {
        for (String argument : arguments) {
            String value = argument.replaceFirst("^(-\\w|[^/=]*=)", "");
            if (value.startsWith("/") && contains(Path.of(value))) {
                throw Failure.misuse(
                        "the argument '" + argument + "' leads into the working directory, which must not change",
                        "Give the path relative to that directory, so that each run uses its own copy.");
            }
        }
    }

    private boolean contains(Path path) throws IOException {
        for (Path above = path; above != null; above = above.getParent()) {
            if (Files.exists(above) && Files.isSameFile(above, root)) {
                return true;
            }
        }
        return false;
    }

    private static final class Surveyor extends SimpleFileVisitor<Path> {
        private final Path root;
        private final Path cache;
        private final List<Path> directories = new ArrayList<>();
        private final List<Path> files = new ArrayList<>();
        private long bytes;

        Surveyor(Path root, Path cache) {
            this.root = root;
            this.cache = cache;
        }

        @Override
        public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) throws IOException {
            boolean isCache = Files.exists(cache) && Files.isSameFile(directory, cache);
            if (!directory.equals(root) && (isCache || directory.endsWith(".git"))) {
                return SKIP_SUBTREE;
            }
            return add(directories, directory, 0);
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            return attributes.isRegularFile() && Files.isReadable(file)
                    ? add(files, file, attributes.size())
                    : CONTINUE;
        }

        /** A cycle of links, or something that the program could not read either. */
        @Override
        public FileVisitResult visitFileFailed(Path file, IOException cause) {
            return CONTINUE;
        }

        private FileVisitResult add(List<Path> list, Path entry, long size) {
            list.add(root.relativize(entry));
            bytes += size;
            if (bytes > MAX_BYTES || directories.size() + files.size() > MAX_ENTRIES) {
                throw Failure.misuse(
                        "%s is too large to copy: it holds more than %s"
                                .formatted(
                                        root, bytes > MAX_BYTES ? (MAX_BYTES >> 30) + " GiB" : MAX_ENTRIES + " files"),
                        "Start in a directory with only the program's inputs, and name the sources by their paths.");
            }
            return CONTINUE;
        }
    }
}
