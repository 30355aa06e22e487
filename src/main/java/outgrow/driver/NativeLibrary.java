package outgrow.driver;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Collections;

/** Calls the functions of a C library that take only integers and pointers, which all travel as machine words. */
@SuppressWarnings("restricted")
public class NativeLibrary {
    private static final int MAX_ARGUMENTS = 11;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, Collections.nCopies(MAX_ARGUMENTS, JAVA_LONG).toArray(MemoryLayout[]::new)));

    private final SymbolLookup library;

    public NativeLibrary(SymbolLookup library) {
        this.library = library;
    }

    public final MemorySegment addressOf(String function) {
        return library.findOrThrow(function);
    }

    /** An argument is a number, a segment, a string or path, or a {@code long[]} or {@code int[]}, which is copied back. */
    public final long word(String function, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            long[] a = new long[MAX_ARGUMENTS];
            for (int i = 0; i < arguments.length; i++) {
                a[i] = switch (arguments[i]) {
                    case Number number -> number.longValue();
                    case MemorySegment segment -> segment.address();
                    case long[] longs -> arena.allocateFrom(JAVA_LONG, longs).address();
                    case int[] ints -> arena.allocateFrom(JAVA_INT, ints).address();
                    default -> arena.allocateFrom(arguments[i].toString()).address();
                };
            }
            long result = invoke(library.findOrThrow(function), a);
            for (int i = 0; i < arguments.length; i++) {
                if (arguments[i] instanceof long[] longs) {
                    MemorySegment.copy(at(a[i]), JAVA_LONG, 0, longs, 0, longs.length);
                } else if (arguments[i] instanceof int[] ints) {
                    MemorySegment.copy(at(a[i]), JAVA_INT, 0, ints, 0, ints.length);
                }
            }
            return result;
        }
    }

    /** For a function that returns a C int. */
    public final int call(String function, Object... arguments) {
        return (int) word(function, arguments);
    }

    public final String text(String function, Object... arguments) {
        return at(word(function, arguments)).getString(0);
    }

    private static long invoke(MemorySegment function, long[] a) {
        try {
            return (long) CALL.invokeExact(function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10]);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static MemorySegment at(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE);
    }
}
