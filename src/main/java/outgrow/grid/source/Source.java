package outgrow.grid.source;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import outgrow.diagnostics.InputFile;
import outgrow.diagnostics.Place;

/** A file, and what its scanner has found. The text has one character for each byte, so any encoding passes through. */
public final class Source {
    private final Path path;
    private final Host host;
    private final String text;
    private final List<Token> tokens;
    private final Token end;
    private final int[] partners;
    private final TreeMap<Integer, Scope> scopes = new TreeMap<>();
    private final List<Step> steps = new ArrayList<>();
    private final Map<Integer, Symbol> declarations = new TreeMap<>();
    private final Set<Integer> listedNames = new HashSet<>();

    Source(Path path, Host host, String text) {
        this.path = path;
        this.host = host;
        this.text = text;
        tokens = Lexer.tokensOf(path.toString(), text, host);
        end = new Token(
                Token.Type.SYMBOL,
                "",
                ";",
                text.length(),
                new Place(path.toString(), (int) text.lines().count(), 0));
        partners = pairBrackets();
    }

    static String textOf(Path file) {
        return Lexer.withPlainBlanks(
                new InputFile(file, "Name a C or Fortran file.").bytes(),
                Host.of(file).orElse(Host.C));
    }

    /** Each branch of an {@code #if} starts with the brackets that were open before it, and the last one counts. */
    private int[] pairBrackets() {
        int[] paired = IntStream.range(0, tokens.size()).toArray();
        Deque<Integer> open = new ArrayDeque<>();
        Deque<List<Integer>> beforeBranches = new ArrayDeque<>();
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            if (token.isDirective()) {
                if (token.matches("(?s)#\\s*if.*")) {
                    beforeBranches.push(List.copyOf(open));
                } else if (token.matches("(?s)#\\s*el.*") && !beforeBranches.isEmpty()) {
                    open = new ArrayDeque<>(beforeBranches.element());
                } else if (token.matches("(?s)#\\s*endif.*")) {
                    beforeBranches.poll();
                }
            } else if (token.is("(") || token.is("[") || token.is("{")) {
                open.push(at);
            } else if ((token.is(")") || token.is("]") || token.is("}")) && !open.isEmpty()) {
                paired[at] = open.pop();
                paired[paired[at]] = at;
            }
        }
        return paired;
    }

    public Path path() {
        return path;
    }

    public Host host() {
        return host;
    }

    public String text() {
        return text;
    }

    public Span all() {
        return new Span(this, 0, tokens.size());
    }

    /** Beyond either end there is an end of statement. */
    public Token token(int position) {
        return position >= 0 && position < tokens.size() ? tokens.get(position) : end;
    }

    /** The other bracket of a pair. Any other token is its own partner. */
    public int partner(int position) {
        return position >= 0 && position < partners.length ? partners[position] : position;
    }

    /** The position after a token, or after the brackets that it opens. */
    public int skip(int position) {
        return Math.max(position, partner(position)) + 1;
    }

    public Span inside(int bracket) {
        if (partner(bracket) <= bracket) {
            throw token(bracket)
                    .error("this '" + token(bracket).text() + "' is never closed", "Add the closing bracket.");
        }
        return new Span(this, bracket + 1, partner(bracket));
    }

    public boolean hasGapBefore(int position) {
        return token(position - 1).end() < token(position).start();
    }

    public boolean isMember(int position) {
        return host.selectsMember(token(position - 1));
    }

    public Scope scopeAt(int position) {
        return Objects.requireNonNull(scopes.floorEntry(position)).getValue();
    }

    /** What a name means at a position. */
    public Optional<Symbol> resolve(String name, int position) {
        return scopeAt(position).find(host.key(name), position);
    }

    /** The loops and calls, in order. */
    public List<Step> steps() {
        return steps;
    }

    /** By the position of the name. */
    public Map<Integer, Symbol> declarations() {
        return declarations;
    }

    /** The positions of names that are only mentioned, as in Fortran's {@code use} and {@code public}. */
    public Set<Integer> listedNames() {
        return listedNames;
    }

    void enter(int position, Scope scope) {
        scopes.put(position, scope);
    }
}
