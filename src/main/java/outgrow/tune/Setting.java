package outgrow.tune;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import outgrow.grid.config.Layout;
import outgrow.grid.config.Loops;

/** The part of a configuration that is tuned, and how it differs from the one that it was made from. */
record Setting(String change, Layout layout, Loops loops) {
    boolean isLike(Setting other) {
        return layout.equals(other.layout) && loops.equals(other.loops);
    }

    Setting withFusion(boolean all) {
        return new Setting(
                all ? "all fusions" : "no fusion",
                layout,
                new Loops(loops.order(), loops.block(), loops.simd(), all, List.of()));
    }

    Setting withFusions(String description, List<List<String>> fusions) {
        return new Setting(description, layout, new Loops(loops.order(), loops.block(), loops.simd(), false, fusions));
    }

    Setting withOrder(List<String> order) {
        return new Setting(
                "order " + String.join(", ", order),
                new Layout(order, layout.padding(), layout.innerComponents(), layout.together()),
                new Loops(order, loops.block(), loops.simd(), loops.fuseAll(), loops.fusions()));
    }

    /** Zero stands for none. */
    Setting withBlock(String dimension, int points) {
        return new Setting(
                (points == 0 ? "no blocks" : "blocks of " + points) + " in " + dimension,
                layout,
                new Loops(
                        loops.order(),
                        changed(loops.block(), dimension, points),
                        loops.simd(),
                        loops.fuseAll(),
                        loops.fusions()));
    }

    Setting withOtherSimd() {
        return new Setting(
                loops.simd() ? "no SIMD directives" : "SIMD directives",
                layout,
                new Loops(loops.order(), loops.block(), !loops.simd(), loops.fuseAll(), loops.fusions()));
    }

    /** Zero stands for none. */
    Setting withPadding(String dimension, int multiple) {
        return new Setting(
                dimension + (multiple == 0 ? " not padded" : " padded to " + multiple),
                new Layout(
                        layout.order(),
                        changed(layout.padding(), dimension, multiple),
                        layout.innerComponents(),
                        layout.together()),
                loops);
    }

    Setting withOtherComponents() {
        return new Setting(
                (layout.innerComponents() ? "outer" : "inner") + " components",
                new Layout(layout.order(), layout.padding(), !layout.innerComponents(), layout.together()),
                loops);
    }

    Setting withStructures(List<List<String>> together) {
        return new Setting(
                together.isEmpty() ? "separate arrays" : "arrays of structures",
                new Layout(layout.order(), layout.padding(), layout.innerComponents(), together),
                loops);
    }

    private static Map<String, Integer> changed(Map<String, Integer> sizes, String dimension, int size) {
        Map<String, Integer> changed = new LinkedHashMap<>(sizes);
        changed.compute(dimension, (_, _) -> size == 0 ? null : size);
        return changed;
    }
}
