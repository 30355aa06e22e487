package outgrow.profile.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import outgrow.diagnostics.Failure;
import outgrow.driver.Command;
import outgrow.driver.Tools;

/** Finds source lines and global variables by their addresses, with LLVM's tools. */
public final class Lines implements AutoCloseable {
    private static final Pattern NOT_THE_USERS =
            Pattern.compile("/usr/(include|lib)/.*|.*/include/c\\+\\+/.*|.*/lib/clang/.*|.*/flang-rt/.*");

    public record Frame(Location location, int column) {}

    public record Global(String name, long address, long bytes) {}

    private record Answer(RankTrace rank, long address, Location location) {}

    private static final int RECENT_BITS = 14;

    private final Tools tools;

    /** Nearly every record asks for a line, and a run has few. */
    private final @Nullable Answer[] recent = new Answer[1 << RECENT_BITS];

    private final Map<Path, Symbolizer> symbolizers = new HashMap<>();
    private final Map<Path, List<Global>> globals = new HashMap<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    public Lines(Tools tools) {
        this.tools = tools;
    }

    /** The user's lines for an instruction, from the innermost inlined function outwards. */
    public List<Frame> framesAt(RankTrace rank, long address) {
        for (Image image : rank.images()) {
            if (image.holds(address)) {
                return symbolizers
                        .computeIfAbsent(image.file(), _ -> new Symbolizer(image))
                        .framesAt(address - image.base());
            }
        }
        return List.of();
    }

    @SuppressWarnings("ReferenceEquality") // each header is read once
    public Location of(Cursor cursor, long address) {
        RankTrace rank = cursor.thread.rank();
        long hash = (address + ((long) rank.number() << 32)) * 0x9e3779b97f4a7c15L;
        int slot = (int) (hash >>> (Long.SIZE - RECENT_BITS));
        Answer answer = recent[slot];
        if (answer == null || answer.address() != address || answer.rank() != rank) {
            List<Frame> frames = framesAt(rank, address);
            answer = new Answer(
                    rank,
                    address,
                    frames.isEmpty() ? Location.UNKNOWN : frames.getFirst().location());
            recent[slot] = answer;
        }
        return answer.location();
    }

    /** The first line of the user's in a call stack. */
    public Location of(Cursor cursor, long[] stack) {
        for (long address : stack) {
            Location location = of(cursor, address);
            if (location.isKnown()) {
                return location;
            }
        }
        return Location.UNKNOWN;
    }

    /** The program, and those of its libraries that may be the user's. */
    public List<Image> usersImages(RankTrace rank) {
        return rank.images().stream().filter(this::isReadable).toList();
    }

    public List<Global> globalsOf(Image image) {
        return globals.computeIfAbsent(image.file(), this::listGlobals).stream()
                .map(global -> new Global(global.name(), global.address() + image.base(), global.bytes()))
                .toList();
    }

    public Set<String> warnings() {
        return warnings;
    }

    @Override
    public void close() {
        symbolizers.values().forEach(symbolizer -> symbolizer.process.ifPresent(Process::destroy));
    }

    private boolean isReadable(Image image) {
        if (image.isSystemLibrary()) {
            return false;
        }
        if (!image.isUnchanged()) {
            warnings.add(
                    image.file() + " is gone or has changed since the run, so its lines and variables are not named.");
        }
        return image.isUnchanged();
    }

    private Command tool(String name) {
        return tools.binaryTool(name)
                .orElseThrow(() -> Failure.of(
                        "llvm-" + name + " was not found",
                        "Install LLVM's tools: llvm-22 from Debian, or llvm-tools from conda-forge."));
    }

    private List<Global> listGlobals(Path file) {
        Pattern symbol = Pattern.compile("(?m)^(\\p{XDigit}+) (\\p{XDigit}+) [bBdDvV] (.+)$");
        try {
            String listing = tool("nm")
                    .with("--defined-only", "--print-size", "--demangle", file.toString())
                    .capture(Duration.ofMinutes(5))
                    .text();
            return symbol.matcher(listing)
                    .results()
                    .map(found -> new Global(
                            Names.ofVariable(found.group(3)),
                            Long.parseUnsignedLong(found.group(1), 16),
                            Long.parseUnsignedLong(found.group(2), 16)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Symbolizer {
        private final Optional<Process> process;
        private final Map<Long, List<Frame>> known = new HashMap<>();

        Symbolizer(Image image) {
            List<String> words = tool("symbolizer")
                    .with("--output-style=JSON", "--no-debuginfod", "--obj=" + image.file())
                    .words();
            try {
                process = isReadable(image)
                        ? Optional.of(new ProcessBuilder(words)
                                .redirectError(ProcessBuilder.Redirect.DISCARD)
                                .start())
                        : Optional.empty();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        List<Frame> framesAt(long offset) {
            return process.isEmpty() ? List.of() : known.computeIfAbsent(offset, _ -> ask(process.get(), offset));
        }

        private static List<Frame> ask(Process process, long offset) {
            JsonElement answer;
            try {
                process.outputWriter(UTF_8)
                        .append("0x" + Long.toHexString(offset) + "\n")
                        .flush();
                answer = JsonParser.parseString(
                        Objects.requireNonNullElse(process.inputReader(UTF_8).readLine(), "{}"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            JsonArray inlined = answer.getAsJsonObject().getAsJsonArray("Symbol");
            return inlined == null
                    ? List.of()
                    : inlined.asList().stream()
                            .map(JsonElement::getAsJsonObject)
                            .map(Symbolizer::frameOf)
                            .filter(frame -> frame.location().isKnown()
                                    && !NOT_THE_USERS
                                            .matcher(frame.location().file())
                                            .matches())
                            .toList();
        }

        private static Frame frameOf(JsonObject found) {
            String file =
                    Path.of(found.get("FileName").getAsString()).normalize().toString();
            return new Frame(
                    new Location(
                            file,
                            found.get("Line").getAsInt(),
                            Names.ofFunction(found.get("FunctionName").getAsString())),
                    found.get("Column").getAsInt());
        }
    }
}
