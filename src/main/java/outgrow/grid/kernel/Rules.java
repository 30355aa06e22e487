package outgrow.grid.kernel;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.grid.config.Kind;
import outgrow.grid.kernel.Access.Mode;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;
import outgrow.grid.source.Step;
import outgrow.grid.source.Symbol;
import outgrow.grid.source.Token;

/** What a {@code foreach} may not do to arrays, and to its own flow of control. */
record Rules(Program program, Step.Foreach loop, Domain domain) {
    void checkIndependence(List<Access> shared) {
        for (Access write : shared) {
            boolean isOwn = write.agreementWith(write).containsAll(domain.iterated());
            if (write.isScalar() || !(write.writes() || (write.mode() == Mode.PASSED && isOwn))) {
                continue;
            }
            if (!isOwn) {
                throw write.span()
                        .first()
                        .error(
                                "several points may write the same element of '" + write.name() + "'",
                                remedyForCollision(write));
            }
            for (Access other : shared) {
                if (other.key().equals(write.key())
                        && !write.isApartFrom(other)
                        && !write.agreementWith(other).containsAll(domain.iterated())) {
                    throw other.span()
                            .first()
                            .error(
                                    "'" + other.span().text() + "' touches what another point writes to '"
                                            + write.name() + "' in line "
                                            + write.span().first().place().line(),
                                    write.mode() == Mode.PASSED
                                            ? "If the procedure only reads it, declare its argument intent(in)."
                                            : "The points of a foreach run in any order. Write to a second field, or drop the dimension (grid / "
                                                    + missing(write.agreementWith(other))
                                                    + ") and walk along it in the body.");
                }
            }
        }
    }

    private String remedyForCollision(Access write) {
        return write.subscripts().stream()
                                .anyMatch(subscript -> !subscript.distinctIn().isEmpty())
                        || write.field().isPresent()
                ? "Its subscripts must differ along " + missing(write.agreementWith(write))
                        + ". Drop that dimension, or loop over the points that are written and gather."
                : "Compute its subscript from all coordinates, or declare it in the body if it is a work array.";
    }

    private String missing(Set<String> dimensions) {
        return domain.iterated().stream()
                .filter(dimension -> !dimensions.contains(dimension))
                .findFirst()
                .orElseThrow();
    }

    /** A body that looks at a coordinate may be guarding the access with it. */
    void checkBounds(List<Access> shared, List<Coordinate> inspected) {
        Storage storage = program.storage(loop.span().source().host());
        for (Access access : shared) {
            Optional<Kind> kind = access.field()
                    .map(Symbol.Field::kind)
                    .filter(_ -> !access.subscripts().isEmpty());
            for (String dimension : kind.map(Kind::dimensions).orElse(List.of())) {
                Coordinate subscript =
                        access.subscripts().get(kind.orElseThrow().dimensions().indexOf(dimension));
                Sum first = storage.first(dimension);
                Sum last = storage.last(kind.orElseThrow().location(), dimension);
                boolean isGuarded = inspected.stream()
                        .anyMatch(each -> each.along().equals(subscript.along())
                                && subscript.value().constant() != 0
                                && isTested());
                for (Sum reached : isGuarded || subscript.wrapsIn().isPresent() ? List.<Sum>of() : endsOf(subscript)) {
                    if (exceeds(first, reached) || exceeds(reached, last)) {
                        throw access.span()
                                .first()
                                .error(
                                        "'" + access.span().text() + "' reaches " + dimension + " = " + reached
                                                + ", but '" + access.name() + "' goes from " + first + " to " + last,
                                        "Narrow the loop, as in grid | " + dimension + "{first..last}, or give "
                                                + dimension + " a wider halo.");
                    }
                }
            }
        }
    }

    private boolean isTested() {
        return loop.body().tokens().anyMatch(token -> token.matches("if|\\?|&&|\\|\\||switch|select"));
    }

    private List<Sum> endsOf(Coordinate subscript) {
        return subscript
                .along()
                .map(along -> domain.rangesOf(along).stream()
                        .flatMap(range -> Stream.of(range.first(), range.last()))
                        .map(end -> end.plus(subscript.value().constant()))
                        .toList())
                .orElse(List.of(subscript.value()));
    }

    private boolean exceeds(Sum one, Sum other) {
        Host host = loop.span().source().host();
        return host.key(one.symbol()).equals(host.key(other.symbol())) && one.constant() > other.constant();
    }

    void checkControl() {
        Source source = loop.span().source();
        loop.body().positions().filter(at -> !source.isMember(at)).forEach(at -> {
            Token token = source.token(at);
            boolean leaves = source.host() == Host.C ? leavesInC(source, at) : leavesInFortran(source, at);
            if (leaves) {
                throw token.error(
                        "'" + token.text() + "' would leave the foreach", "Put the rest of the body under an if.");
            } else if (source.host() == Host.C
                    && token.matches(Assignments.C_OPERATOR)
                    && source.token(at - 1).is(")")
                    && !source.token(source.partner(at - 1) - 1).matches("if|for|while")) {
                throw token.error("cannot tell what this assigns", "Write it with subscripts, as in a[i] = ...");
            } else if (source.host() == Host.C
                    && token.is("static")
                    && !source.token(at + 1).is("const")) {
                throw token.error("all points would share this variable", "Leave out 'static'.");
            } else if (token.text().matches("ALLOC|DEALLOC|SWAP")
                    && source.token(at + 1).isWord()) {
                throw token.error(token.text() + " cannot stand in a foreach", "Move it out.");
            }
        });
    }

    private boolean leavesInC(Source source, int at) {
        Token token = source.token(at);
        String owners = token.is("break") ? "for|while|do|switch" : "for|while|do";
        return token.matches("return|goto")
                || (token.matches("break|continue")
                        && IntStream.range(loop.body().from(), at)
                                .noneMatch(owner ->
                                        source.token(owner).matches(owners) && at < endOfStatement(source, owner)));
    }

    private int endOfStatement(Source source, int start) {
        return source.skip(loop.body().slice(start, loop.body().to()).find(token -> token.matches("[;{]")));
    }

    private boolean leavesInFortran(Source source, int at) {
        if (!source.token(at - 1).matches("[;)]") || source.token(at + 1).matches("[=(%]")) {
            return false;
        }
        long loops = IntStream.range(loop.body().from(), at)
                .mapToLong(each -> source.token(each).is("enddo")
                        ? -1
                        : !source.token(each).is("do")
                                ? 0
                                : source.token(each - 1).is("end") ? -1 : 1)
                .sum();
        return source.token(at).matches("return|goto|go") || (source.token(at).matches("exit|cycle") && loops == 0);
    }
}
