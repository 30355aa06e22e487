package outgrow.compress;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Copies all of a file but its data and its storage: groups, types, dimensions, variables and attributes. */
final class Structure {
    // Classes of types.
    private static final int LIST = 13;
    private static final int OPAQUE = 14;
    private static final int ENUMERATION = 15;

    private static final int MAX_DIMENSIONS = 1024;
    private static final int BAD_TYPE = -45;

    private final NetcdfFile from;
    private final NetcdfFile to;
    private final Map<Integer, Integer> groups = new LinkedHashMap<>();
    private final Map<Integer, Integer> types = new HashMap<>();
    private final Map<Integer, Integer> dimensions = new HashMap<>();

    private Structure(NetcdfFile from, NetcdfFile to) {
        this.from = from;
        this.to = to;
    }

    /** Returns each variable with its copy. */
    static Map<Variable, Variable> copy(NetcdfFile from, NetcdfFile to) {
        Structure structure = new Structure(from, to);
        from.groups().forEach(structure::copyGroup);
        structure.copyTypes();
        structure.groups.forEach(structure::copyDimensions);
        structure.groups.forEach(
                (group, copy) -> structure.copyAttributes(group, NetcdfFile.GLOBAL, copy, NetcdfFile.GLOBAL));
        Map<Variable, Variable> copies = new LinkedHashMap<>();
        from.variables().forEach(variable -> copies.put(variable, structure.copyVariable(variable)));
        return copies;
    }

    private int copyOf(int group) {
        return requireNonNull(groups.get(group));
    }

    private int typeFor(int type) {
        return types.getOrDefault(type, type);
    }

    private void copyGroup(int group) {
        groups.put(
                group,
                group == from.id()
                        ? to.id()
                        : to.integer(
                                "nc_def_grp",
                                copyOf(from.integer("nc_inq_grp_parent", group)),
                                from.name("nc_inq_grpname", group)));
    }

    /** A type has a higher id than those that it is made of. */
    private void copyTypes() {
        Map<Integer, Integer> homes = new TreeMap<>();
        groups.keySet()
                .forEach(group ->
                        IntStream.of(from.ids("nc_inq_typeids", group)).forEach(type -> homes.put(type, group)));
        homes.forEach((type, group) -> types.put(type, copyType(group, type)));
    }

    private int copyType(int group, int type) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(NetcdfFile.NAME_BYTES);
            long[] size = {0};
            long[] members = {0};
            int[] base = {0};
            int[] kind = {0};
            from.check("nc_inq_user_type", group, type, name, size, base, members, kind);
            int home = copyOf(group);
            int copy = switch (kind[0]) {
                case LIST -> to.integer("nc_def_vlen", home, name, typeFor(base[0]));
                case OPAQUE -> to.integer("nc_def_opaque", home, size[0], name);
                case ENUMERATION -> to.integer("nc_def_enum", home, base[0], name);
                default -> to.integer("nc_def_compound", home, size[0], name);
            };
            for (int member = 0; member < members[0]; member++) {
                long[] valueOrOffset = {0};
                if (kind[0] == ENUMERATION) {
                    from.check("nc_inq_enum_member", group, type, member, name, valueOrOffset);
                    to.check("nc_insert_enum", home, copy, name, valueOrOffset);
                } else {
                    int[] rank = {0};
                    int[] shape = new int[MAX_DIMENSIONS];
                    from.check("nc_inq_compound_field", group, type, member, name, valueOrOffset, base, rank, shape);
                    to.check(
                            "nc_insert_array_compound",
                            home,
                            copy,
                            name,
                            valueOrOffset[0],
                            typeFor(base[0]),
                            rank[0],
                            shape);
                }
            }
            return copy;
        }
    }

    private void copyDimensions(int group, int copy) {
        List<Integer> unlimited =
                IntStream.of(from.ids("nc_inq_unlimdims", group)).boxed().toList();
        for (int dimension : from.ids("nc_inq_dimids", group)) {
            long length = unlimited.contains(dimension) ? 0 : from.size("nc_inq_dimlen", group, dimension);
            dimensions.put(
                    dimension, to.integer("nc_def_dim", copy, from.name("nc_inq_dimname", group, dimension), length));
        }
    }

    private Variable copyVariable(Variable variable) {
        int group = copyOf(variable.group());
        int[] shape = IntStream.of(variable.dimensions())
                .map(each -> requireNonNull(dimensions.get(each)))
                .toArray();
        int id = to.integer("nc_def_var", group, variable.name(), typeFor(variable.type()), shape.length, shape);
        copyAttributes(variable.group(), variable.id(), group, id);
        return Variable.of(to, group, id);
    }

    private void copyAttributes(int group, int id, int toGroup, int toId) {
        for (int number = 0; number < from.integer("nc_inq_varnatts", group, id); number++) {
            String name = from.name("nc_inq_attname", group, id, number);
            // Old files may give a fill value in another type than the variable's, which netCDF-4 refuses.
            if (name.equals("_FillValue")
                    && from.library().call("nc_copy_att", group, id, name, toGroup, toId) == BAD_TYPE) {
                long[] values = new long[Math.toIntExact(from.size("nc_inq_attlen", group, id, name))];
                from.check("nc_get_att_double", group, id, name, values);
                to.check(
                        "nc_put_att_double",
                        toGroup,
                        toId,
                        name,
                        to.integer("nc_inq_vartype", toGroup, toId),
                        1,
                        values);
            } else {
                to.checkFor(
                        "the attribute " + name + " in " + to.label(), "nc_copy_att", group, id, name, toGroup, toId);
            }
        }
    }
}
