package outgrow.grid.kernel;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.grid.kernel.Access.Mode;
import outgrow.grid.source.Procedure;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Step;
import outgrow.grid.source.Token;

/** Checks that no value reaches a Fortran loop's temporaries from outside a point, and that none is expected to leave it. */
record Temporaries(Program program, Step.Foreach loop, List<Access> accesses, Set<String> names) {
    /** An {@code if}, {@code select} or {@code do}. */
    private static final class Branching {
        final Set<String> before;
        Optional<Set<String>> inAllBranches = Optional.empty();
        boolean started;
        boolean exhaustive;

        Branching(Set<String> before, boolean started) {
            this.before = Set.copyOf(before);
            this.started = started;
        }

        Set<String> endBranch(Set<String> set) {
            if (started) {
                inAllBranches.ifPresent(set::retainAll);
                inAllBranches = Optional.of(Set.copyOf(set));
            }
            started = true;
            return new HashSet<>(exhaustive ? set : before);
        }
    }

    void check() {
        if (names.isEmpty()) {
            return;
        }
        Deque<Branching> open = new ArrayDeque<>();
        Set<String> set = new HashSet<>();
        for (Span whole : loop.body().split(";")) {
            Span statement =
                    whole.after(loop.span().source().token(whole.from() + 1).is(":") ? 2 : 0);
            String words = statement.key();
            boolean endsBranch =
                    words.matches("(?s)(else|case|elseif|end ?(if|select|do))\\b(?! =).*") && !open.isEmpty();
            if (endsBranch) {
                set = open.element().endBranch(set);
                open.element().exhaustive =
                        words.matches("(?s)else(?! if).*|case default.*") && !words.startsWith("elseif");
                if (words.startsWith("end")) {
                    open.pop();
                }
            }
            checkReads(statement, set);
            if (!words.startsWith("if (")) {
                usesIn(statement).filter(Access::mayWrite).map(Access::key).forEach(set::add);
            }
            if (words.matches("(?s)if \\(.* then|select ?case .*|do\\b(?! =).*")) {
                open.push(new Branching(set, !words.startsWith("select")));
            }
        }
        names.forEach(this::checkNotNeededAfterwards);
    }

    private Stream<Access> usesIn(Span span) {
        return accesses.stream()
                .filter(access ->
                        names.contains(access.key()) && span.holds(access.span().from()));
    }

    private void checkReads(Span statement, Set<String> set) {
        usesIn(statement)
                .filter(use -> (use.mode() == Mode.READ || use.mode() == Mode.UPDATE) && !set.contains(use.key()))
                .findFirst()
                .ifPresent(use -> {
                    throw use.span()
                            .first()
                            .error(
                                    "'" + use.name() + "' may still hold what another point has assigned",
                                    "Set it on every path before this. For a reduction, use it only as in s = s + ... or s = max(s, ...).");
                });
    }

    private void checkNotNeededAfterwards(String name) {
        Source source = loop.span().source();
        List<Access> uses =
                usesIn(loop.body()).filter(use -> use.key().equals(name)).toList();
        boolean onlyAssigned = uses.stream()
                .allMatch(use -> source.token(use.span().to()).is("=")
                        && !source.token(use.span().from() - 1).is("do"));
        int end = source.scopeAt(loop.span().from())
                .procedure()
                .flatMap(Procedure::body)
                .orElse(source.all())
                .to();
        Optional<Token> reader = IntStream.range(loop.span().to(), end)
                .takeWhile(at -> !source.token(at).is("contains"))
                .filter(at -> source.token(at).is(name)
                        && !source.isMember(at)
                        && !source.declarations().containsKey(at))
                .limit(1)
                .filter(this::isRead)
                .mapToObj(source::token)
                .findFirst();
        if (onlyAssigned || reader.isPresent()) {
            throw reader.orElseGet(() -> uses.getFirst().span().first())
                    .error(
                            "each point of the foreach in line "
                                    + loop.index().place().line() + " has its own '" + name + "', whose value is lost",
                            "To bring a value out, use a reduction such as s = s + ... or s = max(s, ...).");
        }
    }

    private boolean isRead(int at) {
        Source source = loop.span().source();
        int start = at;
        while (!source.token(start - 1).is(";")) {
            start--;
        }
        Span rest = source.all().slice(at + 1, source.all().to());
        if (source.token(at + 1).is("=")) {
            return rest.slice(rest.from(), rest.find(";"))
                    .tokens()
                    .anyMatch(token -> token.is(source.token(at).key()));
        }
        return !source.token(start).matches("read|foreach")
                && ParameterUses.at(program, source, at)
                        .filter(mode -> mode == Mode.WRITE || mode == Mode.PASSED)
                        .isEmpty();
    }
}
