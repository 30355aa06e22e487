package outgrow.ad.lint;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.ad.edit.Project;
import outgrow.ad.edit.Source;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;
import outgrow.clang.Span;
import outgrow.clang.SyntaxType;
import outgrow.clang.Unit;

/** Runs the checks over a unit's own declarations, and over the instances of its templates that the alias reaches. */
final class Walk {
    private final Set<List<Object>> entered = new HashSet<>();

    private Walk() {}

    static Facts over(Project project, Source source, Unit unit, String type) {
        Facts facts = new Facts();
        List<Cursor> own = unit.root().children().stream()
                .filter(top ->
                        !top.isInSystemHeader() && project.owns(top.point().file()))
                .toList();
        Optional<Alias> found = Alias.find(unit, type, facts.candidates);
        facts.hasAlias = found.isPresent();
        // A unit without the alias still declares and defines what others may change.
        Alias alias = found.orElseGet(() -> new Alias(
                type,
                _ -> false,
                SyntaxType::isFloating,
                own.stream().map(Cursor::span).toList()));
        List<Span> macros = own.stream()
                .filter(top -> top.is(Kind.MACRO_USE))
                .map(Cursor::span)
                .toList();
        Inspection inspection = new Inspection(
                project,
                source,
                unit,
                alias,
                new Activity(alias, Instance.NONE),
                macros,
                own.stream().flatMap(Walk::namesIn).collect(Collectors.toSet()),
                facts);
        Walk walk = new Walk();
        own.forEach(top -> walk.visit(inspection, top));
        return facts;
    }

    private static Stream<String> namesIn(Cursor declaration) {
        if (declaration.isExpression() || declaration.is(Kind.MACRO_USE)) {
            return Stream.empty();
        }
        return Stream.concat(
                Stream.of(declaration.name()),
                declaration.kind().isFunction()
                        ? Stream.empty()
                        : declaration.children().stream().flatMap(Walk::namesIn));
    }

    private void visit(Inspection inspection, Cursor node) {
        Retyping.note(inspection, node);
        Constants.inspect(inspection, node);
        Conversions.inspect(inspection, node);
        Casts.inspect(inspection, node);
        Unions.inspect(inspection, node);
        RawMemory.inspect(inspection, node);
        Assignments.inspect(inspection, node);
        Expressions.inspect(inspection, node);
        Call.of(node).filter(call -> !call.isSupport()).ifPresent(call -> inspectCall(inspection, call));
        if (node.is(Kind.VARIABLE) || node.is(Kind.FIELD)) {
            // No call names a destructor.
            enterDestructor(inspection, node);
        }
        node.children().forEach(child -> visit(inspection, child));
    }

    private void inspectCall(Inspection inspection, Call call) {
        Conversions.inspect(inspection, call);
        Lookups.inspect(inspection, call);
        Expressions.inspect(inspection, call);
        if (!RawMemory.inspect(inspection, call)) {
            Libraries.inspect(inspection, call);
            Assignments.inspect(inspection, call);
        }
        if (inspection.owns(call.callee())) {
            enter(inspection, call.callee(), inspection.activity().instanceOf(call));
        }
    }

    private void enterDestructor(Inspection inspection, Cursor variable) {
        Activity activity = inspection.activity();
        if (variable.type().isRecord() && activity.ofVariable(variable, variable) == Activity.Role.HOLDER) {
            variable.type().methods().stream()
                    .filter(method -> method.is(Kind.DESTRUCTOR) && inspection.owns(method))
                    .forEach(destructor -> enter(inspection, destructor, activity.holder(variable.type(), true)));
        }
    }

    private void enter(Inspection inspection, Cursor function, Instance instance) {
        if (!instance.isActive() && function.template().isPresent()) {
            function.definition()
                    .ifPresent(body -> inspection.facts().plainTemplates.add(body.point()));
        }
        if (instance.isActive() && function.template().isPresent() && entered.add(List.of(function.id(), instance))) {
            function.definition().ifPresent(body -> visit(inspection.within(instance), body));
        }
    }
}
