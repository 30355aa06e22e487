package outgrow.grid.config;

import java.util.List;
import java.util.Map;

/** How fields lie in memory. {@code order} has every dimension, slowest first. */
public record Layout(
        List<String> order, Map<String, Integer> padding, boolean innerComponents, List<List<String>> together) {}
