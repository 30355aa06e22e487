package outgrow.grid.kernel;

import java.util.Optional;
import java.util.Set;
import outgrow.grid.config.Grid;

/**
 * A subscript, and how it depends on the point.
 *
 * @param along the dimension, if the value is its coordinate plus a number
 * @param distinctIn the dimensions in which it is taken to differ between points
 * @param wrapsIn the periodic dimension, if an operator has moved it along one
 */
public record Coordinate(Sum value, Optional<String> along, Set<String> distinctIn, Optional<String> wrapsIn) {
    static Coordinate own(String dimension, String variable) {
        return new Coordinate(new Sum(variable, 0), Optional.of(dimension), Set.of(dimension), Optional.empty());
    }

    static Coordinate unknown(String text) {
        return new Coordinate(Sum.of(text), Optional.empty(), Set.of(), Optional.empty());
    }

    /** An offset that the body picks at run time lets points meet. */
    Coordinate moved(Sum offset, boolean isPicked, Grid.Dimension dimension) {
        Sum moved = value.plus(offset);
        Optional<String> stillAlong = along.filter(_ -> offset.isNumber());
        boolean isBack = stillAlong.equals(Optional.of(dimension.name())) && moved.constant() == 0;
        return new Coordinate(
                moved,
                stillAlong,
                isPicked ? Set.of() : distinctIn,
                Optional.of(dimension.name()).filter(_ -> dimension.periodic() && !isBack));
    }

    /** Whether it needs no wrapping away from the ends of that dimension. */
    public boolean wrapsOnlyAtEndsOf(String dimension) {
        return wrapsIn.equals(Optional.of(dimension)) && along.equals(wrapsIn);
    }
}
