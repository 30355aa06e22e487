package outgrow.grid.config;

import java.util.List;
import java.util.Map;

/** How loops run. {@code order} has every dimension, outermost first. */
public record Loops(
        List<String> order, Map<String, Integer> block, boolean simd, boolean fuseAll, List<List<String>> fusions) {}
