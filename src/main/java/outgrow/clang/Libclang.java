package outgrow.clang;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import outgrow.diagnostics.Failure;

/**
 * Calls into libclang. Its structs hold only integers and pointers, so each travels as a {@code long[]} of its words, and
 * a function's signature follows from its arguments.
 */
@SuppressWarnings("restricted")
public final class Libclang {
    static final int CURSOR_WORDS = 4;
    /** Of a type, a location and a range alike. */
    static final int TRIPLE = 3;

    private static final int STRING_WORDS = 2;
    private static final long CONTINUE = 1;
    private static final Linker LINKER = Linker.nativeLinker();
    private static final Map<String, MethodHandle> FUNCTIONS = new ConcurrentHashMap<>();
    private static final ThreadLocal<MemorySegment> RESULT =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(JAVA_LONG, CURSOR_WORDS));
    private static final ThreadLocal<List<long[]>> VISITED = ThreadLocal.withInitial(ArrayList::new);
    private static final long VISITOR = upcall("collectChild", CURSOR_WORDS, CURSOR_WORDS, 0);
    private static final long FIELD_VISITOR = upcall("collectField", CURSOR_WORDS, 0);

    private static volatile @Nullable SymbolLookup library;

    private Libclang() {}

    /** The first library that is loaded stays for the life of the process. */
    public static synchronized void load(Path file) {
        if (library != null) {
            return;
        }
        // Its recovery from crashes would take the signals that the JVM needs.
        try (Arena arena = Arena.ofConfined()) {
            long name = arena.allocateFrom("LIBCLANG_DISABLE_CRASH_RECOVERY").address();
            Object[] arguments = {name, arena.allocateFrom("1").address(), 1L};
            invoke(link(LINKER.defaultLookup().findOrThrow("setenv"), 0, arguments), arguments);
            library = SymbolLookup.libraryLookup(file, Arena.global());
        } catch (IllegalArgumentException e) {
            throw Failure.of(
                    file + " cannot be loaded as libclang 22", "Install the libclang that belongs to your clang.");
        }
    }

    /** An argument is a number or a {@code long[]}. */
    static long word(String function, Object... arguments) {
        return (long) call(function, 0, arguments);
    }

    static int integer(String function, Object... arguments) {
        return (int) word(function, arguments);
    }

    static boolean test(String function, Object... arguments) {
        return integer(function, arguments) != 0;
    }

    static long[] struct(int words, String function, Object... arguments) {
        return ((MemorySegment) call(function, words, arguments))
                .asSlice(0, (long) words * Long.BYTES)
                .toArray(JAVA_LONG);
    }

    static String text(String function, Object... arguments) {
        Object string = struct(STRING_WORDS, function, arguments);
        long characters = word("getCString", string);
        String text = characters == 0 ? "" : at(characters, Integer.MAX_VALUE).getString(0);
        word("disposeString", string);
        return text;
    }

    static List<long[]> childrenOf(long[] cursor) {
        return visit("visitChildren", cursor, VISITOR);
    }

    static List<long[]> membersOf(String function, long[] type) {
        return visit(function, type, FIELD_VISITOR);
    }

    static MemorySegment at(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    private static List<long[]> visit(String function, long[] subject, long visitor) {
        word(function, subject, visitor, 0);
        List<long[]> found = List.copyOf(VISITED.get());
        VISITED.get().clear();
        return found;
    }

    @SuppressWarnings("unused")
    private static long collectChild(MemorySegment child, MemorySegment parent, long data) {
        return collectField(child, data);
    }

    @SuppressWarnings("unused")
    private static long collectField(MemorySegment field, long data) {
        VISITED.get().add(field.toArray(JAVA_LONG));
        return CONTINUE;
    }

    private static Object call(String function, int resultWords, Object... arguments) {
        MethodHandle handle = FUNCTIONS.computeIfAbsent(
                function,
                _ -> link(
                        Objects.requireNonNull(library, "libclang is not loaded")
                                .findOrThrow("clang_" + function),
                        resultWords,
                        arguments));
        List<Object> passed =
                new ArrayList<>(resultWords > 0 ? List.of(SegmentAllocator.prefixAllocator(RESULT.get())) : List.of());
        for (Object argument : arguments) {
            passed.add(
                    argument instanceof long[] words
                            ? MemorySegment.ofArray(words)
                            : (Object) ((Number) argument).longValue());
        }
        return invoke(handle, passed.toArray());
    }

    private static MethodHandle link(MemorySegment function, int resultWords, Object[] arguments) {
        MethodHandle handle = LINKER.downcallHandle(
                function,
                signature(
                        resultWords,
                        Stream.of(arguments)
                                .mapToInt(argument -> argument instanceof long[] words ? words.length : 0)));
        return handle.asType(handle.type().generic())
                .asSpreader(Object[].class, handle.type().parameterCount());
    }

    private static Object invoke(MethodHandle handle, Object[] arguments) {
        try {
            return (Object) handle.invokeExact(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static long upcall(String method, int... parameterWords) {
        FunctionDescriptor signature = signature(0, IntStream.of(parameterWords));
        try {
            MethodHandle target = MethodHandles.lookup().findStatic(Libclang.class, method, signature.toMethodType());
            return LINKER.upcallStub(target, signature, Arena.global()).address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(method, e);
        }
    }

    private static FunctionDescriptor signature(int resultWords, IntStream parameterWords) {
        return FunctionDescriptor.of(
                layoutOf(resultWords),
                parameterWords.mapToObj(Libclang::layoutOf).toArray(MemoryLayout[]::new));
    }

    /** No words means a plain number. */
    private static MemoryLayout layoutOf(int words) {
        return words == 0 ? JAVA_LONG : MemoryLayout.structLayout(MemoryLayout.sequenceLayout(words, JAVA_LONG));
    }
}
