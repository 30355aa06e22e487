package outgrow.distribute;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.Writes;
import outgrow.llvm.Block;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * An exclusive change of one variable, of which the thread learns nothing. {@code steps} are its instructions in order,
 * {@code last} is where all that they need is at hand, and {@code brackets} take and give back its lock, if it has one.
 */
record Update(Value address, List<Value> steps, Value last, List<Value> brackets) {
    private static final int MOST_STEPS = 40;

    /** The update that an instruction is the heart of. */
    static Optional<Update> at(Value instruction, ControlFlow flow) {
        Optional<Update> found = switch (instruction.opcode()) {
            case ATOMIC_UPDATE -> ofInstruction(instruction);
            case COMPARE_EXCHANGE -> ofRetryLoop(instruction);
            case CALL -> instruction.calls("outgrow_lock") ? ofCriticalSection(instruction, flow) : Optional.empty();
            default -> Optional.empty();
        };
        return found.filter(Update::keepsItsResults);
    }

    boolean retries() {
        return last.opcode() == Opcode.COMPARE_EXCHANGE;
    }

    boolean sums() {
        return last.opcode() == Opcode.ATOMIC_UPDATE && last.addsIntegers();
    }

    /** What its steps need besides the address. */
    List<Value> inputs() {
        if (last.opcode() == Opcode.ATOMIC_UPDATE) {
            return List.of(last.operand(1));
        }
        return steps.stream()
                .flatMap(step -> step.operands().stream())
                .filter(each ->
                        (each.isInstruction() || each.isParameter()) && !steps.contains(each) && !each.equals(address))
                .distinct()
                .toList();
    }

    private boolean keepsItsResults() {
        return steps.size() <= MOST_STEPS
                && steps.stream()
                        .flatMap(step -> step.users().stream())
                        .allMatch(user -> steps.contains(user) || isOnlyControl(user));
    }

    private boolean isOnlyControl(Value user) {
        return retries() && user.equals(last.block().terminator());
    }

    /** flang computes the new value too, and leaves it unused. */
    private static Optional<Update> ofInstruction(Value atomic) {
        List<Value> steps = Stream.concat(
                        Stream.of(atomic),
                        atomic.users().stream()
                                .filter(user ->
                                        isArithmetic(user) && user.users().isEmpty()))
                .toList();
        return Optional.of(new Update(atomic.operand(0), steps, atomic, List.of()))
                .filter(update -> atomic.isRelaxed() && update.inputsSufficeFor(steps));
    }

    private boolean inputsSufficeFor(List<Value> all) {
        return all.stream()
                .skip(1)
                .flatMap(step -> step.operands().stream())
                .allMatch(each -> each.equals(last) || each.isConstant() || inputs().contains(each));
    }

    /** A block that computes a new value from the old, and runs again until it has exchanged them. */
    private static Optional<Update> ofRetryLoop(Value exchange) {
        Block block = exchange.block();
        Value old = block.first();
        Value address = exchange.operand(0);
        List<Value> body = block.instructions().subList(0, block.instructions().size() - 1);
        if (!exchange.isRelaxed()
                || old.opcode() != Opcode.PHI
                || !exchange.operand(1).equals(old)
                || old.incoming().size() != 2
                || block.successors().size() != 2
                || !block.successors().getLast().equals(block)
                || !block.terminator()
                        .condition()
                        .filter(done -> isPartOf(done, exchange))
                        .isPresent()
                || (address.isInstruction() && address.block().equals(block))
                || !body.stream().skip(1).allMatch(each -> each.equals(exchange) || isArithmetic(each))) {
            return Optional.empty();
        }
        return old.incoming().stream()
                .filter(way -> !way.from().equals(block))
                .map(Value.Incoming::value)
                .filter(load -> load.opcode() == Opcode.LOAD
                        && load.isRelaxed()
                        && load.operand(0).equals(address))
                .filter(_ -> old.operands().stream().anyMatch(seen -> isPartOf(seen, exchange)))
                .findFirst()
                .map(load -> new Update(
                        address, Stream.concat(Stream.of(load), body.stream()).toList(), exchange, List.of()));
    }

    private static boolean isPartOf(Value part, Value whole) {
        return part.opcode() == Opcode.EXTRACT_VALUE && part.operand(0).equals(whole);
    }

    /** It may touch no other memory, since the same lock may guard that. */
    private static Optional<Update> ofCriticalSection(Value lock, ControlFlow flow) {
        List<Value> section = new ArrayList<>();
        Value next = lock.next();
        while (!next.calls("outgrow_unlock") && section.size() <= MOST_STEPS) {
            if (next.opcode() == Opcode.BRANCH
                    && next.condition().isEmpty()
                    && flow.predecessorsOf(next.block().successors().getFirst()).size() == 1) {
                next = next.block().successors().getFirst().first();
            } else if (isArithmetic(next) || isPlainAccess(next)) {
                section.add(next);
                next = next.next();
            } else {
                return Optional.empty();
            }
        }
        List<Value> accesses = section.stream().filter(Update::isPlainAccess).toList();
        if (!next.calls("outgrow_unlock")
                || accesses.size() != 2
                || accesses.getFirst().opcode() != Opcode.LOAD
                || accesses.getLast().opcode() != Opcode.STORE
                || !accesses.getLast().operand(1).equals(accesses.getFirst().operand(0))) {
            return Optional.empty();
        }
        List<Value> steps = new ArrayList<>(List.of(accesses.getFirst()));
        for (Value each : section) {
            if (each.operands().stream().anyMatch(steps::contains)) {
                steps.add(each);
            }
        }
        return Optional.of(new Update(accesses.getFirst().operand(0), steps, accesses.getLast(), List.of(lock, next)))
                .filter(_ -> steps.getLast().equals(accesses.getLast()));
    }

    private static boolean isPlainAccess(Value instruction) {
        return (instruction.opcode() == Opcode.LOAD || instruction.opcode() == Opcode.STORE)
                && !instruction.isVolatile()
                && !instruction.isOrdered();
    }

    private static boolean isArithmetic(Value instruction) {
        return switch (instruction.opcode()) {
            case LOAD, PHI, ALLOCA, FENCE, INVOKE -> false;
            default -> !instruction.type().isVoid() && Writes.none(instruction) && !instruction.calls("llvm.stacksave");
        };
    }
}
