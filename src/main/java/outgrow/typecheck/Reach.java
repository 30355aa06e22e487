package outgrow.typecheck;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import outgrow.llvm.Function;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/**
 * The filter: whether an object's address may reach a checked call. It follows the address forwards through the module,
 * and says yes as soon as it loses sight of it.
 */
final class Reach {
    /** At depth zero the value points into the object. Otherwise it points to memory that holds a value of one less. */
    private record Carrier(Value value, int depth) {}

    /** What a function does with a parameter. It may return carriers of these depths. */
    private record Summary(boolean escapes, Set<Integer> returned) {}

    private static final int MOST_DEPTH = 4;
    private static final int MOST_NESTED_CALLS = 200;
    private static final Summary ESCAPES = new Summary(true, Set.of());

    private static final Pattern COPIES = Pattern.compile("(llvm\\.)?mem(cpy|move)(\\..*)?");

    /** These keep no address. If they return one, it may be their argument's. */
    private static final Pattern HARMLESS = Pattern.compile("llvm\\..*|omp_.*|_FortranAio.*|_Zd[al]Pv.*"
            + "|__kmpc_(for_static|dispatch|critical|end_).*|(__isoc\\d+_)?(v?(f|s|sn)?(printf|scanf)|strto(d|f|u?ll?))"
            + "|f(read|write|gets|puts|open|ree)|puts|read|write|mem(set|cmp)|str(len|n?cmp|n?cpy|n?cat|r?chr)|ato[ifl]"
            + "|time|gettimeofday|clock_gettime|frexpf?|modff?|sincosf?");

    private static final String FORK = "__kmpc_fork_call";
    /** A fork's third argument is its function, whose own first two parameters are not among the arguments. */
    private static final int FORKED = 2;

    private final Map<Carrier, Summary> summaries = new HashMap<>();
    private int nestedCalls;

    boolean mayReachCheck(Value address) {
        return new Search(false).escapesFrom(new Carrier(address, 0));
    }

    private Summary summaryOf(Carrier parameter) {
        // Recursion meets this first guess.
        Summary known = summaries.putIfAbsent(parameter, ESCAPES);
        if (known != null || nestedCalls > MOST_NESTED_CALLS) {
            return known == null ? ESCAPES : known;
        }
        nestedCalls++;
        Search search = new Search(true);
        Summary summary = new Summary(search.escapesFrom(parameter), search.returned);
        nestedCalls--;
        summaries.put(parameter, summary);
        return summary;
    }

    /** Its methods return whether the address escapes. */
    private final class Search {
        private final boolean hasCaller;
        private final Set<Carrier> seen = new HashSet<>();
        private final Deque<Carrier> pending = new ArrayDeque<>();
        private final Set<Integer> returned = new HashSet<>();

        Search(boolean hasCaller) {
            this.hasCaller = hasCaller;
        }

        boolean escapesFrom(Carrier start) {
            for (carry(start.value(), start.depth()); !pending.isEmpty(); ) {
                Carrier carrier = pending.pop();
                if (carrier.value().users().stream().anyMatch(user -> escapesThrough(carrier, user))) {
                    return true;
                }
            }
            return false;
        }

        private boolean carry(Value value, int depth) {
            if (seen.add(new Carrier(value, depth))) {
                pending.push(new Carrier(value, depth));
            }
            return depth > MOST_DEPTH;
        }

        private boolean escapesThrough(Carrier carrier, Value user) {
            Value value = carrier.value();
            int depth = carrier.depth();
            return switch (user.opcode()) {
                case COMPARE -> false;
                case ELEMENT_POINTER -> user.operand(0).equals(value) && carry(user, depth);
                case PHI, SELECT, FREEZE, INSERT_VALUE, INTEGER_TO_POINTER -> carry(user, depth);
                case EXTRACT_VALUE -> user.type().containsPointer() && carry(user, depth);
                case LOAD -> depth > 0 && mayHoldAddress(user.type()) && carry(user, depth - 1);
                case STORE -> user.operand(0).equals(value) && putInto(user.operand(1), depth + 1);
                case ATOMIC_UPDATE, COMPARE_EXCHANGE ->
                    depth > 0 || user.operands().lastIndexOf(value) > 0;
                case RETURN -> returnFrom(user.block().function(), depth);
                case CALL, INVOKE ->
                    IntStream.range(0, user.arguments().size())
                            .anyMatch(i -> user.operand(i).equals(value) && pass(user, i, depth));
                // A word beside the address in some struct is an address only while it is copied.
                default -> !value.type().isInteger();
            };
        }

        private static boolean mayHoldAddress(Type type) {
            return type.containsPointer() || (type.isInteger() && type.bits() >= Long.SIZE);
        }

        /** All ways to a local start from it, so they are found from there. */
        private boolean putInto(Value address, int depth) {
            Value base = address.withoutOffsets();
            return base.opcode() != Opcode.ALLOCA || carry(base, depth);
        }

        private boolean returnFrom(Function function, int depth) {
            if (hasCaller) {
                returned.add(depth);
                return false;
            }
            List<Value> calls = function.calls();
            return !function.isLocal()
                    || !calls.equals(function.value().users())
                    || calls.stream().anyMatch(call -> carry(call, depth));
        }

        private boolean pass(Value call, int index, int depth) {
            String name = Subject.calleeOf(call);
            if (name.equals(FORK)) {
                return index <= FORKED || enter(call, call.operand(FORKED).asFunction(), index - 1, depth);
            }
            if (call.callee().filter(Function::hasBody).isEmpty()
                    && COPIES.matcher(name).matches()) {
                return index == 0 ? carry(call, depth) : index == 1 && depth > 0 && putInto(call.operand(0), depth);
            }
            if (call.callee().filter(Function::hasBody).isEmpty()
                    && HARMLESS.matcher(name).matches()) {
                return call.type().isPointer() && carry(call, depth);
            }
            return enter(call, call.callee(), index, depth);
        }

        private boolean enter(Value call, Optional<Function> callee, int index, int depth) {
            Summary summary = callee.filter(function -> function.hasBody() && !function.isReplaceable())
                    .map(Function::parameters)
                    .filter(parameters -> index < parameters.size())
                    .map(parameters -> summaryOf(new Carrier(parameters.get(index), depth)))
                    .orElse(ESCAPES);
            return summary.escapes() || summary.returned().stream().anyMatch(result -> carry(call, result));
        }
    }
}
