package outgrow.grid.emit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.grid.kernel.Edit;
import outgrow.grid.kernel.Storage;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Symbol;
import outgrow.grid.source.Symbol.Field;
import outgrow.grid.source.Symbol.Trait;
import outgrow.grid.source.Tree;

/** Turns the declarations of fields into those of arrays. */
record Declarations(Storage storage, Source source) {
    List<Edit> edits() {
        Map<Span, List<Symbol>> byStatement = source.declarations().values().stream()
                .filter(symbol -> symbol.field().isPresent())
                .collect(Collectors.groupingBy(Symbol::statement, LinkedHashMap::new, Collectors.toList()));
        return byStatement.values().stream()
                .flatMap(fields -> source.host() == Host.C ? inC(fields) : Stream.of(inFortran(fields)))
                .toList();
    }

    private Stream<Edit> inC(List<Symbol> fields) {
        Stream<Edit> specifiers = fields.getFirst().field().orElseThrow().specifiers().stream()
                .map(at -> new Edit(source.all().slice(at, at + 1), ""));
        return Stream.concat(specifiers, fields.stream().map(symbol -> {
            Span declarator = symbol.field().orElseThrow().declarator();
            return new Edit(
                    declarator,
                    "*"
                            + (declarator.isEmpty() || !declarator.first().isWord()
                                    ? ""
                                    : symbol.name().text()));
        }));
    }

    /** Each gets a statement of its own, since their attributes may differ. */
    private Edit inFortran(List<Symbol> fields) {
        Symbol first = fields.getFirst();
        Stream<String> mark = Stream.of("integer, parameter :: " + Tree.MARK_OF_FIELDS + first.key() + " = 1")
                .filter(_ -> first.isGlobal());
        return new Edit(
                first.statement(),
                Stream.concat(fields.stream().map(this::inFortran), mark).collect(Collectors.joining("; ")));
    }

    private String inFortran(Symbol symbol) {
        Field field = symbol.field().orElseThrow();
        Span statement = symbol.statement();
        boolean inStructure = !storage.structureOf(symbol).isEmpty();
        List<String> words = new ArrayList<>(statement.slice(statement.from(), statement.find("::")).split(",").stream()
                .filter(word -> !field.specifiers().contains(word.from())
                        && !word.first().matches("allocatable|contiguous")
                        && !(inStructure && word.first().is("target")))
                .map(Span::text)
                .toList());
        if (!symbol.has(Trait.PARAMETER)) {
            words.add(inStructure ? "pointer, contiguous" : "allocatable");
        }
        return String.join(", ", words) + " :: " + symbol.name().text()
                + (symbol.has(Trait.PARAMETER)
                        ? source.host().subscripts(boundsOf(symbol, storage))
                        : deferredShapeOf(symbol, storage))
                + (inStructure ? " => null()" : "");
    }

    static String deferredShapeOf(Symbol symbol, Storage storage) {
        return "("
                + String.join(",", Collections.nCopies(boundsOf(symbol, storage).size(), ":")) + ")";
    }

    static List<String> boundsOf(Symbol symbol, Storage storage) {
        Field field = symbol.field().orElseThrow();
        int members = storage.structureOf(symbol).size();
        return storage.arranged(
                storage.order(field.kind()).reversed().stream()
                        .map(dimension -> storage.first(dimension) + ":"
                                + storage.extent(field.kind(), dimension)
                                        .plus(storage.first(dimension))
                                        .plus(-1))
                        .toList(),
                members > 0
                        ? List.of(Integer.toString(members))
                        : field.components().stream()
                                .map(Span::text)
                                .map(storage::expanded)
                                .toList(),
                members > 0);
    }
}
