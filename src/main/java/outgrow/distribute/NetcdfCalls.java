package outgrow.distribute;

import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import outgrow.diagnostics.Place;
import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * Tells the runtime's checks what only the compiler knows of a netCDF call: its place, the size of its buffer, and
 * whether the program looks at its status. See runtime/io/checks.h.
 */
final class NetcdfCalls {
    private static final String MODULE = "_QMnetcdf";
    private static final Pattern NAME = Pattern.compile("(?:nc_|nf_|" + MODULE + "P).*");
    private static final Pattern TAKES_ADDRESS = Pattern.compile("n[cf]_(?:put|get)_var[1asm]?(?:_.*)?");

    /** Our nf90 module's procedures for one type. */
    private static final Pattern SPECIFIC = Pattern.compile(MODULE + "P((?:put|get)_(var|att))_.*");

    private static final int VALUES_ARGUMENT = 2;

    private NetcdfCalls() {}

    /** Returns whether the module calls netCDF. */
    static boolean describe(IrModule module, Decisions decisions) {
        List<Value> calls = module.functions().stream()
                .filter(NetcdfCalls::isNetcdf)
                .flatMap(function -> function.calls().stream())
                .toList();
        List<Value> described = calls.stream()
                .filter(call -> call.opcode() == Opcode.CALL && !call.mustBeTailCall())
                .filter(call -> call.type().equals(module.integer(32)))
                .filter(call -> !call.block().function().name().startsWith(MODULE))
                .toList();
        described.forEach(call -> module.promoteLocals(call.block().function()));
        Set<Value> ignored = new HashSet<>(described.stream()
                .filter(call -> isIgnored(call, new HashSet<>()))
                .toList());
        described.forEach(call -> decisions.netcdf(call, nameInSource(call), valuesOf(call)));
        described.forEach(call -> describe(module, call, ignored.contains(call)));
        return !calls.isEmpty();
    }

    private static boolean isNetcdf(Function function) {
        return function.isImported() && NAME.matcher(function.name()).matches();
    }

    private static void describe(IrModule module, Value call, boolean ignored) {
        Place place = module.placeOf(call);
        Builder before = Builder.before(module, call);
        before.call(
                "outgrow_netcdf_before",
                module.nothing(),
                before.text(new Place(place.file(), place.line(), 0).toString()),
                bufferBytes(module, before, call));
        Builder after = Builder.before(module, call.next());
        Value ignoring =
                ignored ? after.text(nameInSource(call)) : module.pointer().zero();
        after.call("outgrow_netcdf_after", module.nothing(), ignoring, call);
    }

    private static String nameOf(Value call) {
        return call.callee().orElseThrow().name();
    }

    private static String nameInSource(Value call) {
        Matcher specific = SPECIFIC.matcher(nameOf(call));
        return specific.matches() ? "nf90_" + specific.group(1) : nameOf(call).replaceAll("^" + MODULE + "P|_$", "");
    }

    /** Which argument has the values, if the call reads or writes a variable. */
    private static OptionalInt valuesOf(Value call) {
        Matcher specific = SPECIFIC.matcher(nameOf(call));
        if (specific.matches() && specific.group(2).equals("var")) {
            return OptionalInt.of(VALUES_ARGUMENT);
        }
        return IntStream.range(0, call.arguments().size())
                .filter(i -> call.operand(i).type().isPointer()
                        && TAKES_ADDRESS.matcher(nameOf(call)).matches())
                .max();
    }

    /** All ones if it is unknown. The optimiser finds the size of a C object, once it has inlined what it can. */
    private static Value bufferBytes(IrModule module, Builder builder, Value call) {
        OptionalInt values = valuesOf(call);
        if (values.isEmpty()) {
            return builder.word(-1);
        }
        Value buffer = call.operand(values.getAsInt());
        if (nameOf(call).startsWith(MODULE)) {
            return builder.call("outgrow_netcdf_array_bytes", module.word(), buffer);
        }
        Value yes = module.integer(1).constant(1);
        return builder.call(
                "llvm.objectsize.i64.p0",
                module.word(),
                buffer,
                module.integer(1).zero(),
                yes,
                yes);
    }

    private static boolean isIgnored(Value status, Set<Value> visited) {
        return !visited.add(status)
                || status.users().stream().allMatch(user -> switch (user.opcode()) {
                    case PHI, SIGN_EXTEND, TRUNCATE -> isIgnored(user, visited);
                    case STORE -> isOverwritten(user);
                    default -> false;
                });
    }

    /** Whether the next call of netCDF puts its status in the same variable, and nothing can have read it meanwhile. */
    private static boolean isOverwritten(Value store) {
        Value variable = store.operand(1);
        if (variable.opcode() != Opcode.ALLOCA && variable.asVariable().isEmpty()) {
            return false;
        }
        for (Value next = store.next(); !next.equals(store.block().terminator()); next = next.next()) {
            if (next.operands().stream()
                    .anyMatch(operand -> operand.withoutOffsets().equals(variable))) {
                return next.opcode() == Opcode.STORE && next.operand(1).equals(variable);
            }
            boolean mayRead = next.opcode() == Opcode.CALL
                    && !next.calls("llvm.")
                    && !next.calls("outgrow_types_")
                    && next.callee().filter(NetcdfCalls::isNetcdf).isEmpty();
            if (mayRead) {
                return false;
            }
        }
        return false;
    }
}
