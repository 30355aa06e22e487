package outgrow.ad.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import outgrow.diagnostics.Encoding;
import outgrow.diagnostics.Failure;

/** Changes to files, which stay in memory until all are saved at once. */
public final class Draft {
    private static final int CONTEXT_LINES = 3;

    private final Map<Path, String> originals = new TreeMap<>();
    private final Map<Path, String> changed = new TreeMap<>();

    /** The edits were made for these files' texts, and do not clash. */
    public void apply(Collection<Edit> edits, Map<Path, SourceFile> files) {
        edits.stream()
                .collect(Collectors.groupingBy(edit -> edit.span().file()))
                .forEach((path, own) -> {
                    String text = Objects.requireNonNull(files.get(path)).text();
                    originals.putIfAbsent(path, text);
                    changed.put(path, Edit.apply(text, own));
                });
    }

    /** A file that does not exist yet. */
    public void create(Path path, String text) {
        changed.put(path, text);
    }

    public Map<Path, String> changedTexts() {
        return Collections.unmodifiableMap(changed);
    }

    /** In the files' own bytes, for {@code patch -p1}. */
    public byte[] diff() {
        StringBuilder all = new StringBuilder();
        changed.forEach((path, text) -> {
            List<String> before = linesOf(originals.getOrDefault(path, ""));
            String name =
                    Encoding.encode(Project.shown(path)) + (Project.shown(path).contains(" ") ? "\t" : "");
            List<String> lines = UnifiedDiffUtils.generateUnifiedDiff(
                    originals.containsKey(path) ? "a/" + name : "/dev/null",
                    "b/" + name,
                    before,
                    DiffUtils.diff(before, linesOf(text)),
                    CONTEXT_LINES);
            for (int i = 0; i < lines.size(); i++) {
                String line = lines.get(i);
                all.append(line)
                        .append(
                                i < 2 || line.startsWith("@@")
                                        ? "\n"
                                        : line.endsWith("\n") ? "" : "\n\\ No newline at end of file\n");
            }
        });
        return all.toString().getBytes(ISO_8859_1);
    }

    private static List<String> linesOf(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split("(?<=\n)(?=[\\s\\S])", -1));
    }

    /** Writes each file beside its place first, so that a full disk or a file that is read-only changes nothing. */
    public void save() {
        Map<Path, Path> written = new TreeMap<>();
        try {
            for (Map.Entry<Path, String> file : changed.entrySet()) {
                prepare(file.getKey(), file.getValue(), written);
            }
            for (Map.Entry<Path, Path> file : written.entrySet()) {
                Files.move(file.getValue(), file.getKey(), StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw Failure.misuse(
                    "cannot write " + (e instanceof FileSystemException named ? named.getFile() : "the edits") + ": "
                            + Failure.reasonFor(e),
                    "Check the directory's permissions and the disk's room, and run this again.");
        } finally {
            written.values().forEach(temporary -> temporary.toFile().delete());
        }
    }

    private void prepare(Path path, String text, Map<Path, Path> written) throws IOException {
        Path temporary = path.resolveSibling(
                "." + path.getFileName() + "." + ProcessHandle.current().pid());
        written.put(path, temporary);
        if (originals.containsKey(path)) {
            if (!Files.readString(path, ISO_8859_1).equals(originals.get(path))) {
                throw Failure.misuse(
                        Project.shown(path) + " has been edited meanwhile, so no file was changed", "Run this again.");
            }
            if (!Files.isWritable(path)
                    || Files.getPosixFilePermissions(path).stream()
                            .noneMatch(bit -> bit.name().endsWith("WRITE"))) {
                throw Failure.misuse(
                        Project.shown(path) + " is read-only, so no file was changed",
                        "Make it writable, or leave it out with --root.");
            }
            Files.copy(path, temporary, StandardCopyOption.COPY_ATTRIBUTES);
        }
        Files.writeString(temporary, text, ISO_8859_1);
    }
}
