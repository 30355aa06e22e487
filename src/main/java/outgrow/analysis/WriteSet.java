package outgrow.analysis;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import outgrow.llvm.Block;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;
import outgrow.llvm.Variable;

/**
 * Proves what a worksharing loop may write, local variables aside. It may read anything. The footprint also lists the
 * reads that steer it, and holds if the runtime finds that the writes miss them.
 */
public final class WriteSet {
    private final Program program;
    private final Loop loop;
    private final Rigour.Proof proof;
    private final List<Access> accesses = new ArrayList<>();
    private final List<Step> loads = new ArrayList<>();
    private final List<Step> copies = new ArrayList<>();
    private final Set<Value> writtenBases = new HashSet<>();
    private Footprint footprint = new Footprint(List.of(), List.of());

    private WriteSet(Program program, IterationIndex index) {
        this.program = program;
        this.loop = index.loop();
        this.proof = new Rigour.Proof(new LinkedHashSet<>(), index.arithmeticOfFrontEnd());
    }

    /** {@code start} begins the loop, and is where the footprint is evaluated. */
    public static Optional<WriteSet> of(Program program, IterationIndex index, Value start) {
        WriteSet set = new WriteSet(program, index);
        Evolution evolution = Footprint.evolutionBefore(program, set.proof, set.loop, start);
        // The counter starts at the thread's first iteration, but any other variable of the loop at its own first
        // value.
        set.loop.header().phis().forEach(phi -> evolution.assume(phi, Polynomial.UNKNOWN));
        index.assumeIn(evolution);
        boolean proven = wayInto(set.loop, start, evolution.flow()).stream().allMatch(WriteSet::writesNothing)
                && Step.walk(evolution, set.loop, set::visit)
                && set.addSteering();
        Optional<Footprint> covering = proven ? Footprint.covering(set.accesses, set.proof) : Optional.empty();
        covering.ifPresent(found -> set.footprint = found);
        return covering.map(_ -> set);
    }

    public Footprint footprint() {
        return footprint;
    }

    /** Whether the loop writes a local variable of its own function, which one iteration may leave for the next. */
    public boolean includesLocal() {
        return writtenBases.stream()
                .anyMatch(base -> base.opcode() == Opcode.ALLOCA
                        && base.block().function().equals(loop.header().function()));
    }

    /** The may-set: this footprint with all that the loop reads, local variables aside, if that can be followed too. */
    public Optional<Footprint> withReads() {
        Map<Step, Access> reads = new LinkedHashMap<>();
        for (Step step : Stream.concat(loads.stream(), copies.stream()).toList()) {
            int pointer = step.instruction().opcode() == Opcode.LOAD ? 0 : 1;
            Value base = step.evolution().baseOf(step.instruction().operand(pointer));
            if (base.opcode() != Opcode.ALLOCA && !isConstantData(base)) {
                Access access = step.access(program, pointer, isUntouchedVariable(base) ? Use.PROBE : Use.READ);
                if (!access.isKnown()) {
                    return Optional.empty();
                }
                reads.put(step, access);
            }
        }
        reads.forEach((step, access) -> {
            if (access.use() == Use.PROBE || !proof.steering().contains(step.instruction())) {
                accesses.add(access);
            }
        });
        return addSteering() ? Footprint.covering(accesses, proof) : Optional.empty();
    }

    private boolean visit(Step step) {
        Value instruction = step.instruction();
        OptionalInt pointer = Writes.pointerOperandOf(instruction);
        if (pointer.isPresent()) {
            Value base = step.evolution().baseOf(instruction.operand(pointer.getAsInt()));
            writtenBases.add(base);
            if (instruction.opcode() == Opcode.CALL && !instruction.calls("llvm.memset")) {
                copies.add(step);
            }
            return base.opcode() == Opcode.ALLOCA || add(step.access(program, pointer.getAsInt(), Use.WRITE));
        }
        if (instruction.opcode() == Opcode.LOAD) {
            loads.add(step);
            return !instruction.isVolatile() && !instruction.isOrdered();
        }
        return Writes.none(instruction) && instruction.opcode() != Opcode.FENCE;
    }

    private boolean add(Access access) {
        accesses.add(access);
        return access.isKnown();
    }

    /** The address of one steering load may bring up another. */
    private boolean addSteering() {
        if (accesses.isEmpty()) {
            return true;
        }
        Set<Value> done = new HashSet<>();
        while (!done.containsAll(proof.steering())) {
            Value load = proof.steering().stream()
                    .filter(each -> !done.contains(each))
                    .findFirst()
                    .orElseThrow();
            done.add(load);
            List<Step> steps = loads.stream()
                    .filter(step -> step.instruction().equals(load))
                    .toList();
            if (steps.isEmpty() || !steps.stream().allMatch(this::addSteering)) {
                return false;
            }
        }
        return true;
    }

    /** A variable whose address is not taken is judged here, since telling the runtime of it would take its address. */
    private boolean addSteering(Step load) {
        Value base = load.evolution().baseOf(load.instruction().operand(0));
        boolean local = base.opcode() == Opcode.ALLOCA;
        if (local && writtenBases.contains(base)) {
            return false;
        }
        if (isConstantData(base)) {
            return true;
        }
        if ((local || base.asVariable().filter(Variable::isLocal).isPresent()) && !isAddressTaken(base)) {
            return !writtenBases.contains(base);
        }
        boolean mightReachLocals = !local && !base.isConstant() && !base.isParameter();
        if (mightReachLocals && writtenBases.stream().anyMatch(this::isExposedLocal)) {
            return false;
        }
        return add(load.access(program, 0, Use.STEER));
    }

    private static boolean isConstantData(Value base) {
        return base.asVariable().filter(Variable::isReadOnly).isPresent();
    }

    private boolean isUntouchedVariable(Value base) {
        return base.asVariable().filter(Variable::isLocal).isPresent()
                && !writtenBases.contains(base)
                && !isAddressTaken(base);
    }

    private boolean isExposedLocal(Value base) {
        return base.opcode() == Opcode.ALLOCA && isAddressTaken(base);
    }

    private static boolean isAddressTaken(Value pointer) {
        return pointer.users().stream().anyMatch(user -> switch (user.opcode()) {
            case LOAD -> false;
            case STORE -> user.operand(0).equals(pointer);
            case ELEMENT_POINTER -> isAddressTaken(user);
            case CALL -> !Writes.isBlockWrite(user) && !user.calls("llvm.lifetime");
            default -> true;
        });
    }

    private static boolean writesNothing(Value instruction) {
        return Writes.none(instruction) || instruction.calls("outgrow_loop_") || instruction.calls("outgrow_dispatch_");
    }

    /** What runs on the way from the start into the loop, and from one chunk of it to the next. */
    static List<Value> wayInto(Loop loop, Value start, ControlFlow flow) {
        List<Value> first = start.block().instructions();
        List<Value> between = new ArrayList<>(first.subList(first.indexOf(start), first.size()));
        Set<Block> seen = new HashSet<>(Set.of(start.block(), loop.header()));
        for (List<Block> pending = new ArrayList<>(List.of(loop.header())); !pending.isEmpty(); ) {
            for (Block block : flow.predecessorsOf(pending.removeLast())) {
                if (seen.add(block)) {
                    pending.add(block);
                    between.addAll(loop.contains(block) ? List.of() : block.instructions());
                }
            }
        }
        return between;
    }
}
