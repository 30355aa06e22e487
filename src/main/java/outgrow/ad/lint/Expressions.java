package outgrow.ad.lint;

import java.util.List;
import java.util.Set;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;

/** Many AD libraries give {@code a * b} a type of its own, which may refer to temporaries. */
final class Expressions {
    private static final Set<String> NEED_ONE_TYPE = Set.of("min", "max", "minmax", "clamp");
    private static final Set<String> FOLD = Set.of("accumulate", "inner_product", "reduce");

    private Expressions() {}

    static void inspect(Inspection inspection, Cursor node) {
        Activity activity = inspection.activity();
        if (node.is(Kind.VARIABLE)
                && node.type().isAuto()
                && node.initialiser().filter(activity::isComputed).isPresent()) {
            Cursor value = node.initialiser().orElseThrow();
            report(
                    inspection,
                    value,
                    "gives its own type to '" + node.name() + "', which may then refer to temporaries");
        } else if (node.is(Kind.RETURN)
                && node.operands().stream().anyMatch(activity::isComputed)
                && Assignments.deducesResultAround(node)) {
            report(
                    inspection,
                    node.operands().getFirst(),
                    "is returned with its own type, which may refer to temporaries");
        } else if (node.is(Kind.CONDITIONAL) && node.operands().size() == 3) {
            List<Cursor> branches = node.operands().subList(1, 3);
            if (branches.stream().noneMatch(branch -> activity.isValue(branch) && !activity.isComputed(branch))) {
                branches.stream()
                        .filter(activity::isComputed)
                        .forEach(branch -> report(inspection, branch, "and the other branch will have no common type"));
            }
        }
    }

    static void inspect(Inspection inspection, Call call) {
        Activity activity = inspection.activity();
        boolean isDeduced = call.template().isPresent()
                && call.expression().operands().stream()
                        .limit(1)
                        .noneMatch(name -> name.text().endsWith(">"));
        boolean isOwn = inspection.owns(call.callee());
        if (!isDeduced || !(isOwn || NEED_ONE_TYPE.contains(call.name()) || FOLD.contains(call.name()))) {
            return;
        }
        Instance instance = activity.instanceOf(call);
        List<Cursor> patterns = call.template().orElseThrow().parameters();
        for (int i = 0; i < Math.min(patterns.size(), call.arguments().size()); i++) {
            Cursor argument = call.arguments().get(i);
            String pattern = patterns.get(i).type().withoutReference().spelling();
            boolean decides =
                    instance.active().contains(pattern) || (FOLD.contains(call.name()) && instance.isActive());
            if (decides
                    && argument.type().isFloating()
                    && (activity.isComputed(argument) || !activity.isValue(argument))) {
                report(
                        inspection,
                        argument,
                        "will not be " + inspection.typeName() + ", which '" + call.name() + "' should deduce");
            }
        }
    }

    private static void report(Inspection inspection, Cursor expression, String complaint) {
        inspection.report(
                Check.EXPRESSION,
                expression,
                inspection.quote(expression) + " " + complaint,
                "Convert it to " + inspection.typeName() + ".",
                inspection.convert(expression));
    }
}
