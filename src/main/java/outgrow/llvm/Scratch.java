package outgrow.llvm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.util.List;

/** Native memory for the arguments of one call. Each method returns an address. */
final class Scratch implements AutoCloseable {
    private final Arena arena = Arena.ofConfined();

    long text(String text) {
        return arena.allocateFrom(text).address();
    }

    long words(long... words) {
        return arena.allocateFrom(JAVA_LONG, words).address();
    }

    long values(List<Value> values) {
        return words(values.stream().mapToLong(Value::handle).toArray());
    }

    long types(List<Type> types) {
        return words(types.stream().mapToLong(Type::handle).toArray());
    }

    @Override
    public void close() {
        arena.close();
    }
}
