package outgrow.grid.source;

/** What both scanners need to read a {@code foreach}. */
final class Foreaches {
    private Foreaches() {}

    /** No host program has a word and then a name after {@code foreach}. */
    static boolean startAt(Source source, int at) {
        return source.token(at).text().equalsIgnoreCase("foreach")
                && source.token(at + 1).isWord()
                && source.token(at + 2).isWord();
    }

    /** {@code grid}, a location, and operators, each with a dimension and perhaps ranges. */
    static Span domainOf(Span loop) {
        Source source = loop.source();
        int from = loop.from() + 3;
        if (!source.token(from - 1).text().equalsIgnoreCase("in")
                || !source.token(from).text().equalsIgnoreCase("grid")) {
            throw source.token(from - 1)
                    .error("expected 'in grid' after the index", "Write, for example: foreach c in grid");
        }
        int at = from + (source.isMember(from + 2) ? 3 : 1);
        while (source.token(at).matches("[|*/]") && source.token(at + 1).isWord()) {
            at = !source.token(at).is("/") && source.token(at + 2).is("{") ? source.skip(at + 2) : at + 2;
        }
        return loop.slice(from, at);
    }

    /** The steps since {@code earlier} lie in its body. */
    static void add(Step.Foreach loop, int earlier) {
        Source source = loop.span().source();
        refuseSince(source, earlier, "another foreach");
        source.steps().subList(earlier, source.steps().size()).clear();
        source.steps().add(loop);
    }

    static void refuseSince(Source source, int earlier, String surroundings) {
        for (Step step : source.steps().subList(earlier, source.steps().size())) {
            if (step instanceof Step.Foreach) {
                throw step.span()
                        .first()
                        .error(
                                "this foreach lies in " + surroundings,
                                "It runs in parallel by itself. Move it out, or make it a plain loop.");
            }
        }
    }
}
