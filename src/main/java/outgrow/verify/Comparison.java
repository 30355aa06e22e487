package outgrow.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares files, each in the way that suits its content. Lines in which an {@code ignored} pattern occurs are skipped. */
public record Comparison(Tolerance tolerance, List<Pattern> ignored, Optional<List<String>> ncdump) {
    private enum Content {
        NETCDF,
        TEXT,
        BINARY;

        private static final Pattern NETCDF_MAGIC = Pattern.compile("CDF[\\x01\\x02\\x05]|\\x89HDF\\r\\n\\x1a\\n");
        private static final Pattern NOT_IN_TEXT = Pattern.compile("[\\x00-\\x06\\x0e-\\x1a\\x1c-\\x1f]");

        static Content of(Path file) throws IOException {
            try (InputStream stream = Files.newInputStream(file)) {
                String start = new String(stream.readNBytes(8192), ISO_8859_1);
                if (NETCDF_MAGIC.matcher(start).lookingAt()) {
                    return NETCDF;
                }
                return NOT_IN_TEXT.matcher(start).find() ? BINARY : TEXT;
            }
        }
    }

    List<Difference> ofDirectories(Path stock, Path distributed) throws IOException {
        SortedSet<Path> names = new TreeSet<>(namesIn(stock));
        names.addAll(namesIn(distributed));
        List<Difference> found = new ArrayList<>();
        for (Path name : names) {
            Path left = stock.resolve(name);
            Path right = distributed.resolve(name);
            if (!kindOf(left).equals(kindOf(right))) {
                found.add(new Difference(name.toString(), kindOf(left), kindOf(right)));
            } else if (Files.isRegularFile(left, NOFOLLOW_LINKS)) {
                found.addAll(ofFiles(name.toString(), left, right));
            }
        }
        return found;
    }

    List<Difference> ofFiles(String name, Path stock, Path distributed) throws IOException {
        long offset = Files.mismatch(stock, distributed);
        if (offset < 0) {
            return List.of();
        }
        Content content = Content.of(stock);
        return switch (content == Content.of(distributed) ? content : Content.BINARY) {
            case TEXT -> ofText(name, stock, distributed);
            case BINARY -> ofBytes(name, stock, distributed, offset);
            case NETCDF -> {
                Optional<List<Difference>> found = ofNetcdf(name, stock, distributed);
                String reason = ncdump.isPresent() ? " (which ncdump cannot read)" : " (ncdump was not found)";
                yield found.isPresent() ? found.get() : ofBytes(name + reason, stock, distributed, offset);
            }
        };
    }

    private List<Difference> ofText(String name, Path stock, Path distributed) throws IOException {
        try (InputStream left = Files.newInputStream(stock);
                InputStream right = Files.newInputStream(distributed)) {
            return ofStreams(new TextFormat.Plain(tolerance), name, left, right);
        }
    }

    /** Empty if the contents cannot be had. */
    private Optional<List<Difference>> ofNetcdf(String name, Path stock, Path distributed) throws IOException {
        if (ncdump.isEmpty()) {
            return Optional.empty();
        }
        Process left = NetcdfDump.start(ncdump.get(), stock);
        Process right = NetcdfDump.start(ncdump.get(), distributed);
        try {
            List<Difference> found =
                    ofStreams(new NetcdfDump(tolerance), name, left.getInputStream(), right.getInputStream());
            // Two dumps that broke off at the same place prove nothing.
            return Optional.of(found).filter(_ -> !found.isEmpty() || (succeeds(left) && succeeds(right)));
        } finally {
            left.destroy();
            right.destroy();
        }
    }

    private List<Difference> ofStreams(TextFormat format, String name, InputStream stock, InputStream distributed)
            throws IOException {
        return format.firstDifferences(name, new Lines(stock, ignored), new Lines(distributed, ignored));
    }

    private static boolean succeeds(Process process) {
        return process.onExit().join().exitValue() == 0;
    }

    private static List<Difference> ofBytes(String name, Path stock, Path distributed, long offset) throws IOException {
        return List.of(new Difference(name + ", byte " + offset, byteAt(stock, offset), byteAt(distributed, offset)));
    }

    private static String byteAt(Path file, long offset) throws IOException {
        try (InputStream stream = Files.newInputStream(file)) {
            stream.skipNBytes(offset);
            int value = stream.read();
            return value < 0 ? "(no more bytes)" : "0x%02x".formatted(value);
        }
    }

    private static List<Path> namesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.map(directory::relativize).toList();
        }
    }

    private static String kindOf(Path file) throws IOException {
        if (Files.isSymbolicLink(file)) {
            return "a link to " + Files.readSymbolicLink(file);
        }
        if (Files.isDirectory(file)) {
            return "a directory";
        }
        if (Files.isRegularFile(file)) {
            return "a file";
        }
        return Files.exists(file) ? "a special file" : "(does not exist)";
    }
}
