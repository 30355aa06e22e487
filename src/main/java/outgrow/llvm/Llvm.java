package outgrow.llvm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import outgrow.diagnostics.Failure;

/**
 * Calls into libLLVM.
 *
 * <p>The functions that we use take and return only integers and pointers, which on 64-bit Linux all travel as machine
 * words, and a callee ignores surplus ones. So one method handle serves for all of them. Linking a handle for each
 * signature would take longer than compiling a small file does.
 */
@SuppressWarnings("restricted")
public final class Llvm {
    private static final int MAX_ARGUMENTS = 7;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, Collections.nCopies(MAX_ARGUMENTS, JAVA_LONG).toArray(MemoryLayout[]::new)));
    private static final Map<String, MemorySegment> FUNCTIONS = new ConcurrentHashMap<>();

    /** For the many builder functions that want a name for their result. */
    static final long NO_NAME = Arena.global().allocateFrom("").address();

    private static volatile @Nullable SymbolLookup library;

    private Llvm() {}

    /** The first library that is loaded stays for the life of the process. */
    public static synchronized void load(Path file) {
        if (library != null) {
            return;
        }
        try {
            SymbolLookup loaded = SymbolLookup.libraryLookup(file, Arena.global());
            loaded.findOrThrow("LLVMRunPassesOnFunction");
            library = loaded;
        } catch (IllegalArgumentException | NoSuchElementException e) {
            throw Failure.of(
                    file + " cannot be loaded as libLLVM 22",
                    "Set OUTGROW_LIBLLVM to the library that belongs to your clang.");
        }
    }

    static long call(String function, long... arguments) {
        long[] a = Arrays.copyOf(arguments, MAX_ARGUMENTS);
        MemorySegment found = FUNCTIONS.get(function);
        MemorySegment address = found != null ? found : FUNCTIONS.computeIfAbsent(function, Llvm::find);
        try {
            return (long) CALL.invokeExact(address, a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
        } catch (Throwable e) {
            throw new IllegalStateException("calling " + function, e);
        }
    }

    /** For a function that returns a C int, enum or LLVMBool, of which only the low half of the word is defined. */
    static int integer(String function, long... arguments) {
        return (int) call(function, arguments);
    }

    static boolean test(String function, long... arguments) {
        return integer(function, arguments) != 0;
    }

    /** For a function that returns characters and stores their number through its second argument. */
    static String counted(String function, long subject) {
        try (Scratch scratch = new Scratch()) {
            long length = scratch.words(0);
            long characters = call(function, subject, length);
            return characters == 0
                    ? ""
                    : new String(at(characters, wordAt(length)).toArray(JAVA_BYTE), UTF_8);
        }
    }

    /** Follows a linked list. */
    static <T> List<T> chain(long first, String next, LongFunction<T> view) {
        List<T> items = new ArrayList<>();
        for (long item = first; item != 0; item = call(next, item)) {
            items.add(view.apply(item));
        }
        return items;
    }

    static long wordAt(long address) {
        return at(address, Long.BYTES).get(JAVA_LONG, 0);
    }

    static int integerAt(long address) {
        return at(address, Integer.BYTES).get(JAVA_INT, 0);
    }

    static String textAt(long address) {
        return address == 0 ? "" : at(address, Integer.MAX_VALUE).getString(0);
    }

    private static MemorySegment at(long address, long size) {
        return MemorySegment.ofAddress(address).reinterpret(size);
    }

    private static MemorySegment find(String function) {
        SymbolLookup loaded = library;
        if (loaded == null) {
            throw new IllegalStateException("libLLVM is not loaded");
        }
        return loaded.findOrThrow(function);
    }
}
