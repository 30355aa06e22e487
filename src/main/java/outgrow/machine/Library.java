package outgrow.machine;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;

/** Kernels that have just been compiled. They take and return machine words. */
@SuppressWarnings("restricted")
record Library(Path file, SymbolLookup symbols) {
    private static final int MOST_ARGUMENTS = 5;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, Collections.nCopies(MOST_ARGUMENTS, JAVA_LONG).toArray(MemoryLayout[]::new)));

    static Library load(Path file) {
        return new Library(file, SymbolLookup.libraryLookup(file, Arena.global()));
    }

    long addressOf(String function) {
        return symbols.findOrThrow(function).address();
    }

    /** Looks the function up once, so that calls can be timed. */
    Routine routine(String function) {
        return new Routine(symbols.findOrThrow(function));
    }

    long call(String function, long... arguments) {
        return routine(function).call(arguments);
    }

    static MemorySegment at(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    record Routine(MemorySegment address) {
        long call(long... arguments) {
            long[] a = Arrays.copyOf(arguments, MOST_ARGUMENTS);
            try {
                return (long) CALL.invokeExact(address, a[0], a[1], a[2], a[3], a[4]);
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
