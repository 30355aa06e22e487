package outgrow.analysis;

import java.util.Set;
import outgrow.llvm.Block;

/** A natural loop: the header dominates all of its blocks, and its latches jump back to the header. */
public record Loop(Block header, Set<Block> latches, Set<Block> blocks) {
    public boolean contains(Block block) {
        return blocks.contains(block);
    }

    boolean isLeftFrom(Block block) {
        return contains(block) && !blocks.containsAll(block.successors());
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
