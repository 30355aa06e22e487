package outgrow.ad.profile;

import java.util.List;
import java.util.stream.IntStream;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.Loop;
import outgrow.diagnostics.Place;
import outgrow.llvm.Block;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Finds the branches with which a stencil treats the edges of its grid. */
final class Borders {
    private static final int DEEPEST = 8;

    private Borders() {}

    /** They are in a loop, test its counters, and guard the loading of a neighbour. */
    static List<Place> along(IrModule module, ControlFlow flow, List<Block> path) {
        return IntStream.range(0, path.size() - 1)
                .filter(i -> isBorder(flow, path.get(i), path.subList(i + 1, path.size())))
                .mapToObj(i -> module.placeOf(path.get(i).terminator()))
                .map(place -> new Place(place.file(), place.line(), 0))
                .distinct()
                .toList();
    }

    private static boolean isBorder(ControlFlow flow, Block block, List<Block> rest) {
        List<Loop> loops = flow.loopsAround(block);
        Block taken = rest.getFirst();
        return !loops.isEmpty()
                && loops.getLast().blocks().containsAll(block.successors())
                && block.terminator()
                        .condition()
                        .filter(test -> testsCounter(test, loops, DEEPEST))
                        .isPresent()
                && flow.predecessorsOf(taken).size() == 1
                && rest.stream()
                        .takeWhile(later ->
                                flow.dominates(taken, later) && loops.getLast().contains(later))
                        .flatMap(later -> later.instructions().stream())
                        .anyMatch(each ->
                                each.opcode() == Opcode.LOAD && each.type().isFloating());
    }

    private static boolean testsCounter(Value value, List<Loop> loops, int depth) {
        return depth > 0
                && value.isInstruction()
                && switch (value.opcode()) {
                    case PHI -> loops.stream().anyMatch(loop -> loop.header().equals(value.block()));
                    case COMPARE, ADD, SUBTRACT, AND, OR, SIGN_EXTEND, ZERO_EXTEND, TRUNCATE ->
                        value.operands().stream().anyMatch(operand -> testsCounter(operand, loops, depth - 1));
                    default -> false;
                };
    }
}
