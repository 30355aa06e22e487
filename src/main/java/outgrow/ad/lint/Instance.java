package outgrow.ad.lint;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;

/** The parameters of a template's instance that stand for the alias, and the others. An instance forgets how they were spelt. */
record Instance(Set<String> active, Set<String> passive) {
    static final Instance NONE = new Instance(Set.of(), Set.of());

    /** Stands for the parameters of a generic lambda. */
    static final String NAMELESS = "auto";

    private static final Pattern WORD = Pattern.compile("\\w+");

    static List<Cursor> parametersOf(Cursor template) {
        return template.children().stream()
                .filter(child -> child.is(Kind.TYPE_PARAMETER)
                        || child.is(Kind.VALUE_PARAMETER)
                        || child.is(Kind.TEMPLATE_PARAMETER))
                .toList();
    }

    static Instance of(Cursor template, BiPredicate<Integer, String> isActive) {
        List<Cursor> parameters = parametersOf(template);
        Map<Boolean, Set<String>> names = IntStream.range(0, parameters.size())
                .boxed()
                .filter(i -> parameters.get(i).is(Kind.TYPE_PARAMETER))
                .collect(Collectors.partitioningBy(
                        i -> isActive.test(i, parameters.get(i).name()),
                        Collectors.mapping(i -> parameters.get(i).name(), Collectors.toSet())));
        return new Instance(names.getOrDefault(true, Set.of()), names.getOrDefault(false, Set.of()));
    }

    boolean isActive() {
        return !active.isEmpty();
    }

    Instance and(Instance other) {
        return new Instance(union(active, other.active), union(passive, other.passive));
    }

    /** Whether a type that is written so stands for the alias, given that it comes from some parameter. */
    boolean activates(String written) {
        Set<String> words =
                WORD.matcher(written).results().map(MatchResult::group).collect(Collectors.toSet());
        return isActive() && (!Collections.disjoint(words, active) || Collections.disjoint(words, passive));
    }

    private static Set<String> union(Set<String> one, Set<String> other) {
        return Stream.concat(one.stream(), other.stream()).collect(Collectors.toSet());
    }
}
