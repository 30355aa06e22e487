package outgrow.compress;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import outgrow.driver.Environment;
import outgrow.driver.Plugins;

/**
 * Calls netCDF, HDF5 and the codec. Their functions that are used here take only integers and pointers, which all travel
 * as machine words. Only the codec's may be called from several threads.
 */
@SuppressWarnings("restricted")
final class Native {
    private static final int MAX_ARGUMENTS = 8;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, Collections.nCopies(MAX_ARGUMENTS, JAVA_LONG).toArray(MemoryLayout[]::new)));

    private final SymbolLookup library;

    Native(Environment environment) throws IOException {
        library = SymbolLookup.libraryLookup(Plugins.toolLibrary(environment), Arena.global());
        call("nc_initialize");
        call("outgrow_tool_register", library.findOrThrow("H5Zregister"));
    }

    /** An argument is a number, a segment, a string or path, or a {@code long[]} or {@code int[]}, which is copied back. */
    long word(String function, Object... arguments) {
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
    int call(String function, Object... arguments) {
        return (int) word(function, arguments);
    }

    String text(String function, Object... arguments) {
        return at(word(function, arguments)).getString(0);
    }

    private static long invoke(MemorySegment function, long[] a) {
        try {
            return (long) CALL.invokeExact(function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static MemorySegment at(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE);
    }
}
