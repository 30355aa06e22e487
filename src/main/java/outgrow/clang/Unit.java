package outgrow.clang;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** A parsed source with its headers. Its cursors and types die with it. For one thread. */
public final class Unit implements AutoCloseable {
    private static final int WITH_MACROS = 1;
    private static final int ERROR = 3;
    private static final int WITH_LINE_AND_COLUMN = 3;

    private final long index;
    private final long handle;
    private final Map<Long, Path> paths = new HashMap<>(Map.of(0L, Path.of("")));
    private final Map<Path, Long> files = new HashMap<>();
    private final Map<Path, String> texts = new HashMap<>();

    private Unit(long index, long handle) {
        this.index = index;
        this.handle = handle;
    }

    /** The command starts with the compiler. {@code unsaved} texts stand in for their files, with a character for each byte. */
    public static Optional<Unit> parse(List<String> command, Map<Path, String> unsaved) {
        try (Arena arena = Arena.ofConfined()) {
            long[] words = command.stream()
                    .mapToLong(word -> arena.allocateFrom(word).address())
                    .toArray();
            long[] replaced = unsaved.entrySet().stream()
                    .flatMapToLong(file -> LongStream.of(
                            arena.allocateFrom(file.getKey().toString()).address(),
                            arena.allocateFrom(file.getValue(), ISO_8859_1).address(),
                            file.getValue().length()))
                    .toArray();
            MemorySegment result = arena.allocate(JAVA_LONG);
            long index = Libclang.word("createIndex", 0, 0);
            if (Libclang.test(
                    "parseTranslationUnit2FullArgv",
                    index,
                    0,
                    arena.allocateFrom(JAVA_LONG, words).address(),
                    words.length,
                    arena.allocateFrom(JAVA_LONG, replaced).address(),
                    unsaved.size(),
                    WITH_MACROS,
                    result.address())) {
                Libclang.word("disposeIndex", index);
                return Optional.empty();
            }
            return Optional.of(new Unit(index, result.get(JAVA_LONG, 0)));
        }
    }

    /** As the compiler would print them. */
    public List<String> errors() {
        List<String> errors = new ArrayList<>();
        for (int i = 0; i < Libclang.integer("getNumDiagnostics", handle); i++) {
            long diagnostic = Libclang.word("getDiagnostic", handle, i);
            if (Libclang.integer("getDiagnosticSeverity", diagnostic) >= ERROR) {
                errors.add(Libclang.text("formatDiagnostic", diagnostic, WITH_LINE_AND_COLUMN));
            }
            Libclang.word("disposeDiagnostic", diagnostic);
        }
        return errors;
    }

    public Cursor root() {
        return new Cursor(this, Libclang.struct(Libclang.CURSOR_WORDS, "getTranslationUnitCursor", handle), null);
    }

    /** With a character for each byte. */
    public String textOf(Path file) {
        return texts.computeIfAbsent(file, _ -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment size = arena.allocate(JAVA_LONG);
                long known = files.computeIfAbsent(
                        file,
                        _ -> Libclang.word(
                                "getFile",
                                handle,
                                arena.allocateFrom(file.toString()).address()));
                long bytes = known == 0 ? 0 : Libclang.word("getFileContents", handle, known, size.address());
                return bytes == 0
                        ? ""
                        : new String(Libclang.at(bytes, size.get(JAVA_LONG, 0)).toArray(JAVA_BYTE), ISO_8859_1);
            }
        });
    }

    public String textOf(Span span) {
        String text = textOf(span.file());
        return span.start() <= span.end() && span.end() <= text.length()
                ? text.substring(span.start(), span.end())
                : "";
    }

    /** Within a macro, where its argument is written, or else where it is used. */
    Span pointAt(long[] location) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment file = arena.allocate(JAVA_LONG);
            MemorySegment offset = arena.allocate(JAVA_INT);
            Libclang.word("getFileLocation", location, file.address(), 0, 0, offset.address());
            return new Span(pathOf(file.get(JAVA_LONG, 0)), offset.get(JAVA_INT, 0), offset.get(JAVA_INT, 0));
        }
    }

    /** Without links, so that a file has one name however it is included. */
    private Path pathOf(long file) {
        return paths.computeIfAbsent(file, _ -> {
            Path path = Path.of(Libclang.text("getFileName", file)).toAbsolutePath();
            try {
                path = path.toRealPath();
            } catch (IOException e) {
                path = path.normalize(); // It exists only in memory.
            }
            files.put(path, file);
            return path;
        });
    }

    @Override
    public void close() {
        Libclang.word("disposeTranslationUnit", handle);
        Libclang.word("disposeIndex", index);
    }
}
