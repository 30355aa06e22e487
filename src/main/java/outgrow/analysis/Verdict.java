package outgrow.analysis;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import outgrow.llvm.Value;

/** An analysis's result, or the first thing that stood in its way. */
public sealed interface Verdict<T> {
    record Found<T>(T result) implements Verdict<T> {}

    record Blocked<T>(Obstacle obstacle) implements Verdict<T> {}

    static <T> Verdict<T> blocked(Obstacle.Kind kind, Value where) {
        return new Blocked<>(new Obstacle(kind, where));
    }

    static <T> Verdict<T> of(Optional<T> result, Obstacle.Kind otherwise, Value where) {
        return result.isPresent() ? new Found<>(result.get()) : blocked(otherwise, where);
    }

    default Verdict<T> require(Predicate<T> test, Obstacle.Kind otherwise, Value where) {
        return this instanceof Found<T>(T result) && !test.test(result) ? blocked(otherwise, where) : this;
    }

    default <U> Verdict<U> map(Function<T, U> change) {
        return switch (this) {
            case Found<T>(T result) -> new Found<>(change.apply(result));
            case Blocked<T>(Obstacle obstacle) -> new Blocked<>(obstacle);
        };
    }
}
