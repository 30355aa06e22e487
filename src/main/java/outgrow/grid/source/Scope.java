package outgrow.grid.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The names of a file, module, procedure or block. */
public final class Scope {
    /** A header or a module. It is found on demand, since a module's file may not have been read yet. */
    record Import(int position, Supplier<Optional<Scope>> scope, Map<String, String> renamed, boolean only) {}

    private final Source source;
    private final Optional<Scope> parent;
    private final Optional<Procedure> procedure;
    private final List<Symbol> symbols = new ArrayList<>();
    private final Map<String, List<Symbol>> byName = new HashMap<>();
    private final List<Import> imports = new ArrayList<>();
    private final Map<String, Boolean> exported = new HashMap<>();
    private boolean exportsByDefault = true;

    /** The parent of a header's scope is that of the first file to include it. */
    Scope(Source source, Optional<Scope> parent, Optional<Procedure> procedure) {
        this.source = source;
        this.parent = parent;
        this.procedure = procedure;
    }

    Scope child() {
        return new Scope(source, Optional.of(this), procedure);
    }

    /** The one that it lies in. */
    public Optional<Procedure> procedure() {
        return procedure;
    }

    Optional<Scope> parent() {
        return parent;
    }

    boolean hasImports() {
        return !imports.isEmpty();
    }

    boolean liesIn(Scope other) {
        return equals(other) || parent.filter(outer -> outer.liesIn(other)).isPresent();
    }

    List<Symbol> symbols() {
        return symbols;
    }

    /** Fortran spreads a name's attributes over several statements. */
    void declare(Symbol declared) {
        Symbol symbol = byName.getOrDefault(declared.key(), List.of()).stream()
                .filter(_ -> source.host() == Host.FORTRAN)
                .reduce(declared, Symbol::withTraitsOf);
        symbols.add(symbol);
        byName.computeIfAbsent(symbol.key(), _ -> new ArrayList<>()).add(symbol);
        source.declarations().put(symbol.position(), symbol);
    }

    void add(Import added) {
        imports.add(added);
    }

    void loadImports() {
        imports.forEach(each -> {
            var _ = each.scope().get();
        });
    }

    void export(String key, boolean visible) {
        exported.put(key, visible);
    }

    void exportByDefault(boolean visible) {
        exportsByDefault = visible;
    }

    Optional<Symbol> find(String key, int position) {
        return findHere(key, position, new HashSet<>())
                .or(() -> parent.flatMap(
                        outer -> outer.find(key, outer.source.equals(source) ? position : Integer.MAX_VALUE)));
    }

    /** Only C minds the order. */
    private Optional<Symbol> findHere(String key, int position, Set<Scope> visited) {
        int limit = source.host() == Host.C ? position : Integer.MAX_VALUE;
        return byName.getOrDefault(key, List.of()).reversed().stream()
                .filter(symbol -> symbol.position() <= limit)
                .findFirst()
                .or(() -> imports.stream()
                        .filter(each -> each.position() <= limit)
                        .flatMap(each -> findIn(each, key, visited).stream())
                        .findFirst());
    }

    private static Optional<Symbol> findIn(Import from, String key, Set<Scope> visited) {
        if (!from.renamed().containsKey(key) && (from.only() || from.renamed().containsValue(key))) {
            return Optional.empty();
        }
        String original = from.renamed().getOrDefault(key, key);
        Set<Scope> searched = original.equals(key) ? visited : new HashSet<>();
        return from.scope()
                .get()
                .filter(scope -> scope.exported.getOrDefault(original, scope.exportsByDefault) && searched.add(scope))
                .flatMap(scope -> scope.findHere(original, Integer.MAX_VALUE, searched));
    }
}
