package outgrow.grid.kernel;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.grid.config.Configuration;
import outgrow.grid.config.Grid;
import outgrow.grid.config.Grid.Location;
import outgrow.grid.config.Kind;
import outgrow.grid.source.Host;
import outgrow.grid.source.Symbol;
import outgrow.grid.source.Symbol.Field;

/** Where a field's values lie. In C a field is a flat array, and in Fortran an array with a rank for each dimension. */
public record Storage(Configuration configuration, Host host) {
    /** The first coordinate that is stored. */
    public Sum first(String dimension) {
        return Sum.of(host.origin() - configuration.grid().dimension(dimension).halo());
    }

    /** The last that a program may touch. */
    public Sum last(Optional<Location> location, String dimension) {
        return lastInside(location, dimension)
                .plus(configuration.grid().dimension(dimension).halo());
    }

    public Sum lastInside(Optional<Location> location, String dimension) {
        return size(dimension).plus(host.origin() - (configuration.grid().isStaggered(location, dimension) ? 0 : 1));
    }

    public Sum size(String dimension) {
        return Sum.of(expanded(configuration.grid().dimension(dimension).size()));
    }

    /** With the values of the configuration's macros, in Fortran. Its preprocessor knows neither scopes nor its blindness to case. */
    public String expanded(String expression) {
        String text = expression;
        for (int round = 0;
                host == Host.FORTRAN && round < configuration.macros().size();
                round++) {
            text = Pattern.compile("(?<![\\w%])[A-Za-z]\\w*")
                    .matcher(text)
                    .replaceAll(word -> Matcher.quoteReplacement(
                            host.find(configuration.macros().keySet(), word.group())
                                    .map(configuration::replacementOf)
                                    .orElse(word.group())));
        }
        return text;
    }

    /** With halo and padding. */
    public Sum extent(Kind kind, String dimension) {
        Sum points = last(kind.location(), dimension).minus(first(dimension)).plus(1);
        int multiple = configuration.layout().padding().getOrDefault(dimension, 1);
        return multiple == 1
                ? points
                : new Sum("(" + points.plus(multiple - 1) + ") / " + multiple + " * " + multiple, 0);
    }

    /** Slowest first. */
    public List<String> order(Kind kind) {
        return configuration.layout().order().stream()
                .filter(kind.dimensions()::contains)
                .toList();
    }

    /** The keys of the fields in its structure. Empty if it is an array of its own. */
    public List<String> structureOf(Symbol field) {
        return configuration.layout().together().stream()
                .map(names -> names.stream().map(host::key).toList())
                .filter(keys -> field.isGlobal() && keys.contains(field.key()))
                .findFirst()
                .orElse(List.of());
    }

    /** Such as CELL_3D. */
    public String nameOf(Kind kind) {
        Grid grid = configuration.grid();
        Optional<String> shape = grid.shapes().entrySet().stream()
                .filter(each -> grid.kindOf(kind.location(), each.getValue()).equals(kind))
                .map(Map.Entry::getKey)
                .findFirst();
        return Stream.concat(kind.location().map(Location::name).stream(), shape.stream())
                .collect(Collectors.joining("_"));
    }

    /** What follows the field's name. */
    String subscripts(Symbol symbol, Map<String, String> coordinates, List<String> components) {
        Field field = symbol.field().orElseThrow();
        List<String> structure = structureOf(symbol);
        int slot = structure.indexOf(symbol.key());
        if (host == Host.FORTRAN) {
            return host.subscripts(arranged(
                    order(field.kind()).reversed().stream()
                            .map(coordinates::get)
                            .toList(),
                    slot < 0 ? components : List.of(Integer.toString(slot + 1)),
                    slot >= 0));
        }
        String point = "AT_" + nameOf(field.kind())
                + field.kind().dimensions().stream().map(coordinates::get).collect(Collectors.joining(", ", "(", ")"));
        if (slot >= 0) {
            return "[" + new Sum(point + " * " + structure.size(), slot) + "]";
        }
        if (components.isEmpty()) {
            return "[" + point + "]";
        }
        Sum component = Sum.of(components.getFirst());
        for (int i = 1; i < components.size(); i++) {
            component = new Sum(
                            component.operand() + " * "
                                    + Sum.of(field.components().get(i).text()).operand(),
                            0)
                    .plus(Sum.of(components.get(i)));
        }
        return "["
                + (configuration.layout().innerComponents()
                        ? new Sum(point + " * " + componentCount(field), 0).plus(component)
                        : component.operand() + " * POINTS_" + nameOf(field.kind()) + " + " + point)
                + "]";
    }

    /** Puts a Fortran array's subscripts or bounds in their order. */
    public List<String> arranged(List<String> ofPoints, List<String> ofComponents, boolean inStructure) {
        boolean inner = inStructure || configuration.layout().innerComponents();
        return Stream.concat((inner ? ofComponents : ofPoints).stream(), (inner ? ofPoints : ofComponents).stream())
                .toList();
    }

    /** The length of a C field's array. */
    public String length(Symbol symbol) {
        Field field = symbol.field().orElseThrow();
        int members = structureOf(symbol).size();
        return "POINTS_" + nameOf(field.kind())
                + (members > 0 ? " * " + members : field.components().isEmpty() ? "" : " * " + componentCount(field));
    }

    /** Of a field that has components. */
    public String componentCount(Field field) {
        return field.components().stream()
                .map(bounds -> bounds.split(":").stream()
                        .map(bound -> Sum.of(expanded(bound.text())))
                        .toList())
                .map(bounds -> (bounds.size() == 1
                                ? bounds.getFirst()
                                : bounds.getLast().minus(bounds.getFirst()).plus(1))
                        .operand())
                .collect(Collectors.joining(" * "));
    }

    public String wrapped(Sum coordinate, String dimension) {
        return host == Host.C
                ? "GRID_WRAP(" + coordinate + ", " + size(dimension) + ")"
                : "(modulo(" + coordinate.plus(-1) + ", " + size(dimension) + ") + 1)";
    }
}
