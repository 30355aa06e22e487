package outgrow.grid.emit;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import outgrow.grid.config.Target;
import outgrow.grid.kernel.Calls;
import outgrow.grid.kernel.Program;
import outgrow.grid.kernel.Rewriter;
import outgrow.grid.kernel.Storage;
import outgrow.grid.kernel.Sum;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Symbol;

/** {@code ALLOC}, {@code DEALLOC} and {@code SWAP}. The fields of a structure all point at its start. */
record Allocations(Program program, Syntax syntax, Span statement) {
    private record Named(String name, Symbol symbol) {}

    /** Without the ";" in Fortran. */
    static List<Span> statementsIn(Source source) {
        return source.all()
                .positions()
                .filter(at -> source.host()
                        .find(
                                List.of("ALLOC", "DEALLOC", "SWAP"),
                                source.token(at).text())
                        .isPresent())
                .filter(at ->
                        source.token(at + 1).isWord() && source.token(at - 1).matches("(?s)[;{}):]|else|#.*"))
                .mapToObj(at -> source.all()
                        .slice(
                                at,
                                source.all().slice(at, source.all().to()).find(";")
                                        + (source.host() == Host.C ? 1 : 0)))
                .toList();
    }

    Code code() {
        Source source = statement.source();
        if (!isC() && source.token(statement.from() - 1).is(")")) {
            throw statement
                    .first()
                    .error(
                            statement.first().text() + " must be a statement of its own",
                            "Put it between 'if (...) then' and 'end if'.");
        }
        List<Named> fields = statement.slice(statement.from() + 1, statement.find(";")).split(",").stream()
                .map(this::named)
                .toList();
        Code code = switch (statement.first().text().toUpperCase(Locale.ROOT)) {
            case "ALLOC" -> Code.all(fields.stream().map(this::allocate).toList());
            case "DEALLOC" -> Code.all(fields.stream().map(this::free).toList());
            default -> swap(fields);
        };
        return isC() && !source.token(statement.from() - 1).matches("[;{}]") ? syntax.block(code) : code;
    }

    private Named named(Span name) {
        Symbol field = new Calls(program, name.source())
                .fieldIn(name)
                .filter(symbol -> !symbol.has(Symbol.Trait.PARAMETER))
                .orElseThrow(
                        () -> name.first()
                                .error(
                                        "'" + name.text() + "' is not a field, or is a parameter",
                                        statement.first().text()
                                                + " takes fields that are declared with a location or a shape, separated by commas."));
        Rewriter rewriter = new Rewriter(program, name.source(), Map.of());
        field.field()
                .orElseThrow()
                .kind()
                .dimensions()
                .forEach(dimension ->
                        rewriter.mention(program.grid().dimension(dimension).size(), name.from()));
        return new Named(name.text(), field);
    }

    private Code allocate(Named field) {
        String name = field.name;
        Code fresh = isC()
                ? Code.all(
                        syntax.statement(name + " = __builtin_calloc("
                                + storage().length(field.symbol) + ", sizeof *" + name + ")"),
                        syntax.statement("grid_require(" + name + ", \""
                                + field.symbol.name().text() + "\")"),
                        touch(field))
                : Code.all(
                        syntax.line("allocate(" + name
                                + Host.FORTRAN.subscripts(Declarations.boundsOf(field.symbol, storage())) + ")"),
                        zero(field, name));
        Code created = Code.all(fresh, moving("enter data map(to : ", "enter data copyin(", field));
        List<String> others = othersOf(field);
        if (others.isEmpty()) {
            return created;
        }
        return Code.all(
                syntax.statement(isC() ? name + " = 0" : "nullify(" + name + ")"),
                Code.all(others.stream()
                        .map(other -> syntax.when(
                                List.of(exists(other)), syntax.statement(name + (isC() ? " = " : " => ") + other)))
                        .toList()),
                syntax.when(List.of(exists(name)), zeroMember(field)),
                syntax.when(List.of(lacks(name)), created));
    }

    /** A page is placed where it is first written, which should be by its owner and before any loop is timed. */
    private Code touch(Named field) {
        if (!program.configuration().target().usesThreads()) {
            return Code.NONE;
        }
        Symbol.Field declared = field.symbol.field().orElseThrow();
        boolean inPlanes = !declared.components().isEmpty()
                && !program.configuration().layout().innerComponents();
        String element = program.variable("element");
        String plane = program.variable("plane");
        String count = inPlanes
                ? "POINTS_" + storage().nameOf(declared.kind())
                : storage().length(field.symbol);
        String place = field.name + "[" + (inPlanes ? plane + " * " + count + " + " : "") + element + "]";
        Code loop = Code.all(
                syntax.directive("omp parallel for"),
                syntax.loop(
                        element,
                        Sum.of(0),
                        new Sum(count, -1),
                        1,
                        syntax.statement(place + " = (__typeof__(*" + field.name + ")){0}")));
        return inPlanes
                ? syntax.loop(plane, Sum.of(0), new Sum(storage().componentCount(declared), -1), 1, loop)
                : loop;
    }

    private Code zero(Named field, String target) {
        String type = field.symbol.type();
        return type.matches("(type|class|character).*")
                ? Code.NONE
                : syntax.line(target + " = " + (type.startsWith("logical") ? ".false." : "0"));
    }

    /** It may have been allocated and freed before, while the structure lived on. */
    private Code zeroMember(Named field) {
        List<String> structure = storage().structureOf(field.symbol);
        int slot = structure.indexOf(field.symbol.key());
        String section = Clauses.sectionOf(field.name, field.symbol, storage());
        Target target = program.configuration().target();
        String region = target == Target.OPENACC ? "acc kernels" : "omp target";
        String variable = program.variable("slot");
        return Code.all(
                target.isDevice()
                        ? syntax.directive(
                                region + (target == Target.OPENACC ? " present(" : " map(alloc : ") + section + ")")
                        : Code.NONE,
                isC()
                        ? syntax.loop(
                                variable,
                                Sum.of(slot),
                                Sum.of(storage().length(field.symbol)).plus(-1),
                                structure.size(),
                                syntax.statement(field.name + "[" + variable + "] = 0"))
                        : zero(
                                field,
                                field.name
                                        + Declarations.deferredShapeOf(field.symbol, storage())
                                                .replaceFirst(":", Integer.toString(slot + 1))),
                target.isDevice() && !isC() ? syntax.directive(region.replace(" ", " end ")) : Code.NONE);
    }

    private Code free(Named field) {
        Code freed = Code.all(
                moving("exit data map(delete : ", "exit data delete(", field),
                syntax.statement((isC() ? "__builtin_free(" : "deallocate(") + field.name + ")"));
        List<String> others = othersOf(field);
        return Code.all(
                syntax.when(others.stream().map(this::lacks).toList(), freed),
                isC()
                        ? syntax.statement(field.name + " = 0")
                        : others.isEmpty() ? Code.NONE : syntax.line("nullify(" + field.name + ")"));
    }

    private Code swap(List<Named> fields) {
        Named one = fields.getFirst();
        Named other = fields.getLast();
        if (fields.size() != 2
                || !one.symbol.type().equals(other.symbol.type())
                || one.name.equals(other.name)
                || fields.stream().anyMatch(field -> !othersOf(field).isEmpty())) {
            throw statement
                    .first()
                    .error(
                            "SWAP takes two fields of one type that are arrays of their own",
                            "Write SWAP a, b, and keep them out of layout.together.");
        }
        Calls.requireAlike(one.symbol, other.symbol, statement.first());
        String spare = program.variable("spare");
        return syntax.block(
                isC()
                        ? Code.all(
                                syntax.statement("__typeof__(" + one.name + ") " + spare + " = " + one.name),
                                syntax.statement(one.name + " = " + other.name),
                                syntax.statement(other.name + " = " + spare))
                        : Code.all(
                                syntax.line(one.symbol
                                                .statement()
                                                .split(",")
                                                .getFirst()
                                                .text() + ", allocatable :: " + spare
                                        + Declarations.deferredShapeOf(one.symbol, storage())),
                                move(one.name, spare),
                                move(other.name, one.name),
                                move(spare, other.name)));
    }

    private Code move(String from, String to) {
        return syntax.line("call move_alloc(" + from + ", " + to + ")");
    }

    private Code moving(String offload, String openacc, Named field) {
        String section = Clauses.sectionOf(field.name, field.symbol, storage()) + ")";
        return switch (program.configuration().target()) {
            case OFFLOAD -> syntax.directive("omp target " + offload + section);
            case OPENACC -> syntax.directive("acc " + openacc + section);
            default -> Code.NONE;
        };
    }

    private List<String> othersOf(Named field) {
        List<String> others = storage().structureOf(field.symbol).stream()
                .filter(key -> !key.equals(field.symbol.key()))
                .toList();
        for (String other : others) {
            if (statement
                    .source()
                    .resolve(other, statement.from())
                    .filter(symbol -> symbol.isGlobal() && symbol.field().isPresent())
                    .isEmpty()) {
                throw statement
                        .first()
                        .error(
                                "'" + field.name + "' is stored with the field '" + other
                                        + "', which is not visible here",
                                "Declare the fields of a structure together.");
            }
        }
        return others;
    }

    private String exists(String name) {
        return isC() ? name + " != 0" : "associated(" + name + ")";
    }

    private String lacks(String name) {
        return isC() ? name + " == 0" : ".not. " + exists(name);
    }

    private boolean isC() {
        return syntax.host() == Host.C;
    }

    private Storage storage() {
        return program.storage(syntax.host());
    }
}
