package outgrow.profile.export;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;
import outgrow.driver.NativeLibrary;
import outgrow.profile.trace.Activity;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.RankTrace;
import outgrow.profile.trace.ThreadTrace;
import outgrow.profile.trace.Trace;

/** The Open Trace Format 2, which Vampir and Scalasca read, through its own library. */
@SuppressWarnings("restricted")
public final class Otf2 {
    private static final List<String> LIBRARIES = List.of("libotf2.so", "libotf2.so.10", "libopen-trace-format2.so.10");

    // From the library's headers.
    private static final long UNDEFINED = 0xffffffffL;
    private static final int WRITE = 0;
    private static final int POSIX = 1;
    private static final int UNCOMPRESSED = 1;
    private static final int FLUSH = 1;
    private static final int PROCESS = 1;
    private static final int CPU_THREAD = 1;
    private static final int PARADIGM_USER = 1;
    private static final int PARADIGM_MPI = 4;
    private static final int ROLE_FUNCTION = 1;
    private static final int COMM_LOCATIONS = 4;
    private static final int COMM_GROUP = 5;

    private final NativeLibrary library;

    private Otf2(NativeLibrary library) {
        this.library = library;
    }

    public static Otf2 find() {
        for (String name : LIBRARIES) {
            try {
                return new Otf2(new NativeLibrary(SymbolLookup.libraryLookup(name, Arena.global())));
            } catch (IllegalArgumentException _) {
                // The next may be there.
            }
        }
        throw Failure.of(
                "the OTF2 library was not found",
                "Load your cluster's OTF2 or Score-P module, or run: apt-get install otf2-tools");
    }

    /** The archive is {@code traces.otf2} in the directory, and replaces an earlier one. */
    public void write(Trace trace, Lines lines, Path directory) throws IOException {
        removeArchive(directory);
        try (Arena arena = Arena.ofConfined()) {
            long handle = open("OTF2_Archive_Open", directory, "traces", WRITE, 1 << 20, 4 << 20, POSIX, UNCOMPRESSED);
            MethodHandle always = MethodHandles.dropArguments(MethodHandles.constant(int.class, FLUSH), 0, long.class);
            MemorySegment flush =
                    Linker.nativeLinker().upcallStub(always, FunctionDescriptor.of(JAVA_INT, JAVA_LONG), arena);
            call("OTF2_Archive_SetFlushCallbacks", handle, arena.allocateFrom(JAVA_LONG, flush.address(), 0), 0);
            call("OTF2_Archive_SetSerialCollectiveCallbacks", handle);
            Archive archive = new Archive(handle, trace);
            archive.writeEvents(lines);
            archive.writeDefinitions();
            call("OTF2_Archive_Close", handle);
        }
    }

    private static void removeArchive(Path directory) throws IOException {
        if (Files.isDirectory(directory.resolve("traces"))) {
            try (Stream<Path> files = Files.list(directory.resolve("traces"))) {
                for (Path file : files.filter(name -> name.toString().matches(".*\\.(evt|def)"))
                        .toList()) {
                    Files.delete(file);
                }
            }
        }
        for (String name : List.of("traces", "traces.def", "traces.otf2")) {
            Files.deleteIfExists(directory.resolve(name));
        }
    }

    private long open(String function, Object... arguments) {
        long handle = library.word(function, arguments);
        require(handle != 0, function);
        return handle;
    }

    private void call(String function, Object... arguments) {
        require(library.call(function, arguments) == 0, function);
    }

    private static void require(boolean succeeded, String function) {
        if (!succeeded) {
            throw Failure.of("cannot write the OTF2 archive: " + function + " failed", "Check that the disk has room.");
        }
    }

    /** A thread's place in the list is its location. */
    private final class Archive {
        private final long handle;
        private final Trace trace;
        private final List<ThreadTrace> threads;
        private final long[] events;
        private final Map<Spans.Region, Integer> regions = new LinkedHashMap<>();
        private final Map<String, Integer> strings = new HashMap<>();
        /** Messages need a communicator, and that needs a location for each rank. */
        private final boolean hasAllRanks;

        private long definitions;

        Archive(long handle, Trace trace) {
            this.handle = handle;
            this.trace = trace;
            threads = trace.programThreads();
            events = new long[threads.size()];
            hasAllRanks = firstThreads().count() == trace.rankCount();
        }

        void writeEvents(Lines lines) throws IOException {
            call("OTF2_Archive_OpenEvtFiles", handle);
            call("OTF2_Archive_OpenDefFiles", handle);
            for (int location = 0; location < threads.size(); location++) {
                long writer = open("OTF2_Archive_GetEvtWriter", handle, location);
                Spans.of(trace, threads.get(location), lines, (region, start, end, messages) -> {
                    int id = regions.computeIfAbsent(region, _ -> regions.size());
                    call("OTF2_EvtWriter_Enter", writer, 0, start, id);
                    messages.stream()
                            .filter(_ -> hasAllRanks)
                            .sorted(Comparator.comparing(message -> !message.sent()))
                            .forEach(message -> call(
                                    message.sent() ? "OTF2_EvtWriter_MpiSend" : "OTF2_EvtWriter_MpiRecv",
                                    writer,
                                    0,
                                    message.sent() ? start : end,
                                    message.peer(),
                                    0,
                                    message.tag(),
                                    message.bytes()));
                    call("OTF2_EvtWriter_Leave", writer, 0, end, id);
                });
                long[] count = {0};
                call("OTF2_EvtWriter_GetNumberOfEvents", writer, count);
                events[location] = count[0];
                call("OTF2_Archive_CloseEvtWriter", handle, writer);
                call("OTF2_Archive_CloseDefWriter", handle, open("OTF2_Archive_GetDefWriter", handle, location));
            }
            call("OTF2_Archive_CloseEvtFiles", handle);
            call("OTF2_Archive_CloseDefFiles", handle);
        }

        void writeDefinitions() {
            definitions = open("OTF2_Archive_GetGlobalDefWriter", handle);
            define("ClockProperties", 1_000_000_000L, 0, trace.end() + 1, -1L);
            define("SystemTreeNode", 0, string("job"), string("machine"), UNDEFINED);
            List<String> hosts =
                    trace.ranks().stream().map(RankTrace::host).distinct().toList();
            hosts.forEach(host -> define("SystemTreeNode", hosts.indexOf(host) + 1, string(host), string("node"), 0));
            trace.ranks()
                    .forEach(rank -> define(
                            "LocationGroup",
                            rank.number(),
                            string("rank " + rank.number()),
                            PROCESS,
                            hosts.indexOf(rank.host()) + 1,
                            UNDEFINED));
            for (int location = 0; location < threads.size(); location++) {
                ThreadTrace thread = threads.get(location);
                define(
                        "Location",
                        location,
                        string("thread " + thread.index()),
                        CPU_THREAD,
                        events[location],
                        thread.rank().number());
            }
            regions.forEach((region, id) -> define(
                    "Region",
                    id,
                    string(region.toString()),
                    string(region.name()),
                    string(""),
                    ROLE_FUNCTION,
                    region.activity() == Activity.MPI ? PARADIGM_MPI : PARADIGM_USER,
                    0,
                    string(region.location().file()),
                    region.location().line(),
                    region.location().line()));
            if (hasAllRanks) {
                int ranks = trace.rankCount();
                define(
                        "Group",
                        0,
                        string("ranks"),
                        COMM_LOCATIONS,
                        PARADIGM_MPI,
                        0,
                        ranks,
                        firstThreads().toArray());
                define(
                        "Group",
                        1,
                        string("world"),
                        COMM_GROUP,
                        PARADIGM_MPI,
                        0,
                        ranks,
                        LongStream.range(0, ranks).toArray());
                define("Comm", 0, string("MPI_COMM_WORLD"), 1, UNDEFINED, 0);
            }
        }

        private LongStream firstThreads() {
            return LongStream.range(0, threads.size())
                    .filter(location -> threads.get((int) location).index() == 0);
        }

        private void define(String what, Object... arguments) {
            call(
                    "OTF2_GlobalDefWriter_Write" + what,
                    Stream.concat(Stream.of(definitions), Stream.of(arguments)).toArray());
        }

        private int string(String text) {
            return strings.computeIfAbsent(text, _ -> {
                define("String", strings.size(), text);
                return strings.size();
            });
        }
    }
}
