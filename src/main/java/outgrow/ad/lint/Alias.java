package outgrow.ad.lint;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;
import outgrow.clang.Span;
import outgrow.clang.SyntaxType;
import outgrow.clang.Unit;
import outgrow.diagnostics.Failure;

/**
 * The type that will be changed, in one unit. {@code name} is how to write it anywhere, and {@code tooEarly} has the
 * declarations that precede it. It may be {@code double} itself.
 */
record Alias(String name, Predicate<SyntaxType> names, Predicate<SyntaxType> isSameNumber, List<Span> tooEarly) {
    static final Set<String> BUILT_IN = Set.of("double", "float");

    /** Adds the names of the floating-point aliases that it meets to {@code candidates}. */
    static Optional<Alias> find(Unit unit, String wanted, Set<String> candidates) {
        if (BUILT_IN.contains(wanted)) {
            Predicate<SyntaxType> same =
                    type -> type.canonical().withoutReference().spelling().equals(wanted);
            return Optional.of(new Alias(wanted, type -> type.spelling().equals(wanted), same, List.of()));
        }
        List<Span> passed = new ArrayList<>();
        List<Cursor> own = unit.root().children().stream()
                .filter(top -> !top.is(Kind.MACRO_USE) && !top.is(Kind.INCLUDE) && !top.is(Kind.OTHER))
                .toList();
        return search(own, "::" + wanted.replaceFirst("^::", ""), candidates, passed)
                .map(found -> {
                    String name = found.qualifiedName();
                    SyntaxType number = found.aliasedType();
                    // A using-declaration leaves only the spelling.
                    Predicate<SyntaxType> names = type -> type.alias()
                                    .filter(alias -> alias.qualifiedName().equals(name))
                                    .isPresent()
                            || (type.isOpaque()
                                    && type.isFloating()
                                    && ("::" + type.spelling()).endsWith("::" + found.name()));
                    return new Alias(name, names, type -> type.isSameNumberAs(number), passed);
                });
    }

    private static Optional<Cursor> search(
            List<Cursor> declarations, String ending, Set<String> candidates, List<Span> passed) {
        for (Cursor declaration : declarations) {
            Kind kind = declaration.kind();
            boolean isSystems = declaration.isInSystemHeader();
            if (kind.isAlias() && ("::" + declaration.qualifiedName()).endsWith(ending)) {
                if (!declaration.aliasedType().isFloating()) {
                    throw Failure.misuse(
                            declaration.qualifiedName() + " is "
                                    + declaration.aliasedType().spelling() + ", and not a floating-point type",
                            "Check the code while the alias still stands for double.");
                }
                return Optional.of(declaration);
            }
            if (kind.isAlias() && !isSystems && declaration.aliasedType().isFloating()) {
                candidates.add(declaration.qualifiedName());
            }
            boolean isScope = kind == Kind.NAMESPACE
                    ? !declaration.name().matches("std|__.*")
                    : kind == Kind.LINKAGE || (!isSystems && (kind == Kind.STRUCT || kind == Kind.CLASS));
            Optional<Cursor> found =
                    isScope ? search(declaration.children(), ending, candidates, passed) : Optional.empty();
            if (found.isPresent()) {
                return found;
            }
            if (!isSystems) {
                passed.add(declaration.span());
            }
        }
        return Optional.empty();
    }

    boolean isBuiltIn() {
        return BUILT_IN.contains(name);
    }

    boolean isKnownAt(Span span) {
        return tooEarly.stream().noneMatch(early -> early.contains(span));
    }
}
