package outgrow.ad.profile;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import outgrow.analysis.ControlFlow;
import outgrow.llvm.Block;
import outgrow.llvm.Opcode;

/**
 * The way through a function that moves the most floating-point data, which in a stencil is the one for the interior. It
 * passes through each loop's body once, and goes from there to where the loop ends.
 */
final class HeaviestPath {
    private record Choice(long weight, Optional<Block> next) {}

    /** Operations, and plain variables that Fortran passes by address, only break ties. */
    private static final long ACCESS = 1000;

    private static final long NEVER_RETURNS = Long.MIN_VALUE / 2;

    private final ControlFlow flow;
    private final Map<Block, Choice> choices = new HashMap<>();

    private HeaviestPath(ControlFlow flow) {
        this.flow = flow;
    }

    static List<Block> of(ControlFlow flow) {
        HeaviestPath search = new HeaviestPath(flow);
        // Later blocks first, which keeps the recursion shallow.
        flow.blocks().reversed().forEach(search::choiceAt);
        Set<Block> path = new LinkedHashSet<>();
        for (Optional<Block> at = Optional.of(flow.blocks().getFirst());
                at.isPresent() && path.add(at.orElseThrow()); ) {
            at = search.choiceAt(at.orElseThrow()).next();
        }
        return List.copyOf(path);
    }

    private Choice choiceAt(Block block) {
        // Only jumps into the middle of a loop make a cycle, and meet this.
        Choice known = choices.putIfAbsent(block, new Choice(NEVER_RETURNS, Optional.empty()));
        if (known != null) {
            return known;
        }
        Optional<Block> next = successorsOf(block)
                .max(Comparator.comparingLong(each -> choiceAt(each).weight()));
        long rest = next.map(each -> choiceAt(each).weight())
                .orElse(block.terminator().opcode() == Opcode.RETURN ? 0 : NEVER_RETURNS);
        Choice choice = new Choice(rest + weightOf(block), next);
        choices.put(block, choice);
        return choice;
    }

    private Stream<Block> successorsOf(Block block) {
        List<Block> all = block.successors();
        return (block.terminator().opcode() == Opcode.INVOKE ? all.subList(0, 1) : all)
                .stream().flatMap(next -> onwards(block, next));
    }

    private Stream<Block> onwards(Block from, Block to) {
        return flow.loopHeadedBy(to)
                .filter(loop -> loop.contains(from))
                .map(loop -> loop.blocks().stream()
                        .flatMap(member -> member.successors().stream())
                        .filter(exit -> !loop.contains(exit) && !exit.first().isLandingPad())
                        .distinct()
                        .flatMap(exit -> onwards(from, exit)))
                .orElseGet(() -> Stream.of(to));
    }

    static long weightOf(Block block) {
        return block.instructions().stream()
                .mapToLong(each -> switch (each.opcode()) {
                    case LOAD -> !each.type().isFloating() ? 0 : each.operand(0).isInstruction() ? ACCESS : 1;
                    case STORE ->
                        each.operand(0).type().isFloating() && !each.operand(0).isConstant() ? ACCESS : 0;
                    case PHI -> 0;
                    default -> each.type().isFloating() ? 1 : 0;
                })
                .sum();
    }
}
