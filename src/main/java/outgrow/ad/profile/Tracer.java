package outgrow.ad.profile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import outgrow.ad.profile.Graph.Kind;
import outgrow.ad.profile.Graph.Node;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.Loop;
import outgrow.diagnostics.Place;
import outgrow.llvm.Block;
import outgrow.llvm.DebugInfo;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;
import outgrow.llvm.Variable;

/**
 * Builds a function's graph by walking its path. A load sees an earlier store only if their addresses are certainly the
 * same. Otherwise it is a new input, and the store an output, so a cut is never narrower than the truth.
 */
final class Tracer {
    /** {@code reads} and {@code writes} count as the source does: each parameter, load, store and return that matters. */
    record Trace(Graph graph, int reads, int writes, int openLoops, boolean accumulates) {}

    /** A value that a location holds, and the store that put it there unless it is an input. */
    private record Cell(Optional<Integer> node, Optional<Value> store) {}

    private static final int MOST_TRIPS = 64;
    private static final int MOST_STEPS = 100_000;

    private final IrModule module;
    private final ControlFlow flow;
    private final List<Block> path;
    private final boolean unrolls;
    private final Integers integers;
    private final Map<Value, String> names = new HashMap<>();
    private final List<Node> nodes = new ArrayList<>();
    /** What is absent is a constant. A struct in registers has a node for each field. */
    private final Map<Value, Map<Integer, Integer>> values = new HashMap<>();

    private final Map<Sum, Cell> memory = new LinkedHashMap<>();
    private final Set<Value> exposedLocals = new HashSet<>();
    private final Set<Value> accesses = new HashSet<>();
    private Block previous;
    private int steps;
    private int depth;
    private int deepest;
    private boolean accumulates;

    private Tracer(IrModule module, ControlFlow flow, List<Block> path, boolean unrolls) {
        this.module = module;
        this.flow = flow;
        this.path = path;
        this.unrolls = unrolls;
        this.integers = new Integers(module);
        this.previous = path.getFirst();
    }

    static Trace trace(IrModule module, Function function, ControlFlow flow, List<Block> path, boolean unrolls) {
        Tracer tracer = new Tracer(module, flow, path, unrolls);
        new DebugInfo(module)
                .bindingsIn(function)
                .forEach(binding -> tracer.names.putIfAbsent(binding.value(), binding.name()));
        Place start = module.placeOf(function.entry().terminator());
        for (Value parameter : function.parameters()) {
            if (parameter.type().isFloating()) {
                tracer.define(
                        parameter,
                        Optional.of(tracer.add(
                                Kind.INPUT,
                                tracer.nameOf(parameter),
                                DebugInfo.placeOf(function).orElse(start),
                                List.of())));
                tracer.accesses.add(parameter);
            }
        }
        tracer.walk(0, path.size(), Optional.empty());
        tracer.publishStores();
        int writes = (int) tracer.accesses.stream()
                .filter(access -> access.opcode() == Opcode.STORE || access.opcode() == Opcode.RETURN)
                .count();
        return new Trace(
                Graph.of(tracer.nodes), tracer.accesses.size() - writes, writes, tracer.deepest, tracer.accumulates);
    }

    private void walk(int from, int to, Optional<Loop> current) {
        for (int i = from; i < to; ) {
            Optional<Loop> loop = flow.loopHeadedBy(path.get(i));
            if (loop.isPresent() && !loop.equals(current)) {
                int end = i
                        + (int) path.subList(i, to).stream()
                                .takeWhile(loop.orElseThrow()::contains)
                                .count();
                repeat(loop.orElseThrow(), i, end);
                i = end;
            } else {
                if (loop.isEmpty()) {
                    enter(path.get(i));
                }
                execute(path.get(i++));
            }
        }
    }

    /** A loop of unknown length is walked once, for some iteration. */
    private void repeat(Loop loop, int from, int to) {
        OptionalInt trips = unrolls ? integers.tripsOf(loop, previous, MOST_TRIPS) : OptionalInt.empty();
        trips = trips.orElse(0) * (long) sizeOf(from, to) + steps > MOST_STEPS ? OptionalInt.empty() : trips;
        enter(loop.header());
        if (trips.isEmpty()) {
            phisOf(loop.header()).forEach(phi -> integers.bind(phi, Integers.fresh()));
            deepest = Math.max(deepest, ++depth);
        }
        int before = nodes.size();
        for (int trip = 0; trip < trips.orElse(1); trip++) {
            walk(from, to, Optional.of(loop));
            if (previous.successors().contains(loop.header())) {
                enter(loop.header());
            }
        }
        if (trips.isEmpty()) {
            depth--;
            accumulates |= phisOf(loop.header()).stream()
                            .anyMatch(phi -> nodeOf(phi, 0).orElse(-1) >= before)
                    && nodes.subList(before, nodes.size()).stream().anyMatch(node -> node.kind() == Kind.INPUT);
        }
    }

    private int sizeOf(int from, int to) {
        return path.subList(from, to).stream()
                .mapToInt(block -> block.instructions().size())
                .sum();
    }

    private static List<Value> phisOf(Block block) {
        return block.instructions().stream()
                .takeWhile(each -> each.opcode() == Opcode.PHI)
                .toList();
    }

    /** After a loop, the path does not come from the block that really leaves it. */
    private void enter(Block block) {
        List<Runnable> bindings = new ArrayList<>();
        for (Value phi : phisOf(block)) {
            Value value = phi.incoming().stream()
                    .max(Comparator.comparingInt(
                            incoming -> incoming.from().equals(previous) ? path.size() : path.indexOf(incoming.from())))
                    .orElseThrow()
                    .value();
            Map<Integer, Integer> fields = values.getOrDefault(value, Map.of());
            Sum sum = integers.of(value);
            bindings.add(() -> {
                values.put(phi, fields);
                integers.bind(phi, sum);
            });
        }
        bindings.forEach(Runnable::run);
    }

    private void execute(Block block) {
        for (Value instruction : block.instructions()) {
            steps++;
            if (instruction.opcode() != Opcode.PHI) {
                integers.execute(instruction);
                execute(instruction);
            }
        }
        previous = block;
    }

    private void execute(Value instruction) {
        switch (instruction.opcode()) {
            case LOAD -> load(instruction);
            case STORE -> store(instruction);
            case CALL, INVOKE -> call(instruction);
            case RETURN ->
                operandsOf(instruction.operands()).forEach(node -> {
                    add(Kind.OUTPUT, "result", module.placeOf(instruction), List.of(node));
                    accesses.add(instruction);
                });
            case INSERT_VALUE -> {
                Map<Integer, Integer> fields = new TreeMap<>(values.getOrDefault(instruction.operand(0), Map.of()));
                nodeOf(instruction.operand(1), 0).ifPresent(node -> fields.put(instruction.fieldIndex(), node));
                values.put(instruction, fields);
            }
            case EXTRACT_VALUE -> define(instruction, nodeOf(instruction.operand(0), instruction.fieldIndex()));
            default -> operate(instruction, instruction.mnemonic(), instruction.operands());
        }
    }

    /** A conversion between floating-point types is no operation. */
    private void operate(Value instruction, String label, List<Value> operands) {
        if (instruction.type().isFloating()) {
            List<Integer> active = operandsOf(operands);
            String name = names.containsKey(instruction) ? nameOf(instruction) : label;
            define(
                    instruction,
                    active.isEmpty() || label.equals("other")
                            ? active.stream().findFirst()
                            : Optional.of(add(Kind.OPERATION, name, module.placeOf(instruction), active)));
        }
    }

    private void load(Value load) {
        if (load.type().isFloating()) {
            define(load, read(load, load.operand(0)));
        }
    }

    private Optional<Integer> read(Value reader, Value pointer) {
        Value base = pointer.withoutOffsets();
        if (base.asVariable().filter(Variable::isReadOnly).isPresent()) {
            return Optional.empty();
        }
        Cell cell = memory.computeIfAbsent(integers.of(pointer), _ -> {
            exposedLocals.add(base);
            return new Cell(
                    Optional.of(add(Kind.INPUT, nameOf(base), module.placeOf(reader), List.of())), Optional.empty());
        });
        if ((base.opcode() != Opcode.ALLOCA && base.callee().isEmpty()) || exposedLocals.contains(base)) {
            accesses.add(reader);
        }
        return cell.node();
    }

    /** These return the address of an argument, so a path through them would lose the other. */
    static boolean isMinimumOrMaximum(Function function) {
        return function.name().matches("_ZN?St(3__1)?3m(in|ax)(B\\w+)?I[dfe]E+RKT_S\\w*_S\\w*_");
    }

    private void store(Value store) {
        if (store.operand(0).type().isFloating()) {
            Optional<Integer> node = nodeOf(store.operand(0), 0);
            memory.put(integers.of(store.operand(1)), new Cell(node, Optional.of(store)));
            node.filter(_ -> store.operand(1).withoutOffsets().opcode() != Opcode.ALLOCA)
                    .ifPresent(_ -> accesses.add(store));
        }
    }

    /** A function that takes only numbers is one operation. Any other may read and change what it can reach. */
    private void call(Value call) {
        String name = call.callee()
                .map(function -> new DebugInfo(module).nameOf(function).orElse(function.name()))
                .orElse("call")
                .replaceAll("^llvm\\.|\\.f\\d+.*$", "");
        List<Value> pointers = call.arguments().stream()
                .filter(argument -> argument.type().isPointer())
                .toList();
        if (pointers.isEmpty() && call.type().isFloating()) {
            operate(call, name, call.arguments());
        } else if (call.callee().filter(Tracer::isMinimumOrMaximum).isPresent()) {
            List<Integer> operands = pointers.stream()
                    .flatMap(pointer -> read(call, pointer).stream())
                    .distinct()
                    .toList();
            memory.put(
                    integers.of(call),
                    new Cell(
                            Optional.of(operands)
                                    .filter(all -> !all.isEmpty())
                                    .map(all -> add(Kind.OPERATION, name, module.placeOf(call), all)),
                            Optional.empty()));
        } else if (!call.calls("llvm.") || call.calls("llvm.mem")) {
            operandsOf(call.arguments())
                    .forEach(node -> add(Kind.OUTPUT, "to " + name, module.placeOf(call), List.of(node)));
            pointers.forEach(pointer -> exposedLocals.add(pointer.withoutOffsets()));
            if (!pointers.isEmpty()) {
                publishStores();
            }
            define(
                    call,
                    call.type().isFloating()
                            ? Optional.of(add(Kind.INPUT, "from " + name, module.placeOf(call), List.of()))
                            : Optional.empty());
        }
    }

    /** Makes outputs of the stores that others can see, and forgets them. */
    private void publishStores() {
        memory.values().removeIf(cell -> {
            Optional<Value> base = cell.store().map(store -> store.operand(1).withoutOffsets());
            boolean isHidden = base.filter(each -> each.opcode() == Opcode.ALLOCA && !exposedLocals.contains(each))
                    .isPresent();
            if (!isHidden && base.isPresent() && cell.node().isPresent()) {
                add(
                        Kind.OUTPUT,
                        nameOf(base.orElseThrow()),
                        module.placeOf(cell.store().orElseThrow()),
                        List.of(cell.node().orElseThrow()));
            }
            return !isHidden;
        });
    }

    private String nameOf(Value value) {
        return names.getOrDefault(
                value,
                value.opcode() == Opcode.LOAD
                        ? nameOf(value.operand(0).withoutOffsets())
                        : value.isConstant() ? value.name() : "memory");
    }

    private List<Integer> operandsOf(List<Value> operands) {
        return operands.stream()
                .flatMap(operand -> values.getOrDefault(operand, Map.of()).values().stream())
                .distinct()
                .toList();
    }

    private Optional<Integer> nodeOf(Value value, int field) {
        return Optional.ofNullable(values.getOrDefault(value, Map.of()).get(field));
    }

    private void define(Value value, Optional<Integer> node) {
        values.put(value, node.map(found -> Map.of(0, found)).orElse(Map.of()));
    }

    private int add(Kind kind, String label, Place place, List<Integer> operands) {
        nodes.add(new Node(kind, label, new Place(place.file(), place.line(), 0), operands));
        return nodes.size() - 1;
    }
}
