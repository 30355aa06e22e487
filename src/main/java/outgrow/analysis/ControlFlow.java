package outgrow.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import outgrow.llvm.Block;
import outgrow.llvm.Function;

/** A function's reachable blocks, their dominators (by the method of Cooper, Harvey and Kennedy) and its loops. */
public final class ControlFlow {
    private static final int UNKNOWN = -1;

    private final List<Block> blocks;
    private final Map<Block, Integer> positions = new HashMap<>();
    private final Map<Block, List<Block>> predecessors = new HashMap<>();
    private final Map<Block, List<Loop>> nests = new HashMap<>();
    private final int[] dominators;
    private final List<Loop> loops = new ArrayList<>();

    public ControlFlow(Function function) {
        blocks = reversePostorder(function.entry());
        for (Block block : blocks) {
            positions.put(block, positions.size());
            block.successors()
                    .forEach(next -> predecessors
                            .computeIfAbsent(next, _ -> new ArrayList<>())
                            .add(block));
        }
        dominators = new int[blocks.size()];
        findDominators();
        blocks.forEach(this::addLoopIfHeader);
    }

    /** Each block comes after its dominators. */
    public List<Block> blocks() {
        return blocks;
    }

    /** Each loop comes after those around it. */
    public List<Loop> loops() {
        return loops;
    }

    /** Outermost first. */
    public List<Loop> loopsAround(Block block) {
        return nests.computeIfAbsent(
                block, _ -> loops.stream().filter(loop -> loop.contains(block)).toList());
    }

    public Optional<Loop> loopHeadedBy(Block block) {
        return loops.stream().filter(loop -> loop.header().equals(block)).findFirst();
    }

    public boolean isReachable(Block block) {
        return positions.containsKey(block);
    }

    public List<Block> predecessorsOf(Block block) {
        return predecessors.getOrDefault(block, List.of());
    }

    /** The blocks outside a loop that jump to its header. */
    public List<Block> entriesOf(Loop loop) {
        return predecessorsOf(loop.header()).stream()
                .filter(block -> !loop.contains(block))
                .toList();
    }

    public Block immediateDominatorOf(Block block) {
        return blocks.get(dominators[positionOf(block)]);
    }

    /** A block dominates itself. */
    public boolean dominates(Block above, Block below) {
        return commonDominator(positionOf(above), positionOf(below)) == positionOf(above);
    }

    private static List<Block> reversePostorder(Block entry) {
        record Visit(Block block, Iterator<Block> successors) {}
        List<Block> finished = new ArrayList<>();
        Set<Block> seen = new HashSet<>(Set.of(entry));
        Deque<Visit> path = new ArrayDeque<>();
        path.push(new Visit(entry, entry.successors().iterator()));
        while (!path.isEmpty()) {
            Visit visit = path.getFirst();
            if (visit.successors().hasNext()) {
                Block next = visit.successors().next();
                if (seen.add(next)) {
                    path.push(new Visit(next, next.successors().iterator()));
                }
            } else {
                finished.add(path.pop().block());
            }
        }
        return List.copyOf(finished.reversed());
    }

    private void findDominators() {
        Arrays.fill(dominators, 1, dominators.length, UNKNOWN);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int position = 1; position < dominators.length; position++) {
                int found = predecessorsOf(blocks.get(position)).stream()
                        .mapToInt(this::positionOf)
                        .filter(predecessor -> dominators[predecessor] != UNKNOWN)
                        .reduce(this::commonDominator)
                        .orElseThrow();
                changed |= found != dominators[position];
                dominators[position] = found;
            }
        }
    }

    private int commonDominator(int one, int other) {
        while (one != other) {
            if (one > other) {
                one = dominators[one];
            } else {
                other = dominators[other];
            }
        }
        return one;
    }

    private void addLoopIfHeader(Block header) {
        List<Block> latches = predecessorsOf(header).stream()
                .filter(block -> dominates(header, block))
                .toList();
        if (latches.isEmpty()) {
            return;
        }
        Set<Block> members = new HashSet<>(Set.of(header));
        for (Deque<Block> pending = new ArrayDeque<>(latches); !pending.isEmpty(); ) {
            Block block = pending.pop();
            if (members.add(block)) {
                pending.addAll(predecessorsOf(block));
            }
        }
        Set<Block> ordered =
                new LinkedHashSet<>(blocks.stream().filter(members::contains).toList());
        loops.add(new Loop(header, Set.copyOf(latches), ordered));
    }

    private int positionOf(Block block) {
        return requireNonNull(positions.get(block));
    }
}
