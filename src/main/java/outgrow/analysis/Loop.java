package outgrow.analysis;

import java.util.List;
import java.util.Set;
import outgrow.llvm.Block;
import outgrow.llvm.Value;

/** A natural loop: the header dominates all of its blocks, and its latches jump back to the header. */
public record Loop(Block header, Set<Block> latches, Set<Block> blocks) {
    public boolean contains(Block block) {
        return blocks.contains(block);
    }

    public List<Value> instructions() {
        return blocks.stream().flatMap(block -> block.instructions().stream()).toList();
    }

    /** The blocks from which it can be left. */
    List<Block> exits() {
        return blocks.stream()
                .filter(block -> !blocks.containsAll(block.successors()))
                .toList();
    }

    /** Where one of its exits leads. */
    public Block after(Block exit) {
        return exit.successors().stream()
                .filter(block -> !contains(block))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Loop loop && header.equals(loop.header);
    }

    @Override
    public int hashCode() {
        return header.hashCode();
    }
}
