package outgrow.analysis;

import java.util.Comparator;
import java.util.Optional;
import outgrow.llvm.SourceType;

/**
 * Where a pointer points, in the source's terms: {@code offset} bytes into an object of this type, which is {@code text}
 * itself, or what {@code text} points to, or an element of that.
 */
record Designator(String text, Relation relation, Optional<SourceType> type, long offset, boolean fortran) {
    enum Relation {
        OBJECT,
        POINTEE,
        ELEMENT,
        /** Inside an object of the standard library, whose parts the user does not know. */
        HIDDEN
    }

    static final String THIS = "this";

    Designator moved(long bytes) {
        return new Designator(text, relation, type, offset + bytes, fortran);
    }

    /** After pointer arithmetic. */
    Designator indexed() {
        return relation == Relation.POINTEE ? new Designator(text, Relation.ELEMENT, type, offset, fortran) : this;
    }

    /** Where the pointer points that is stored here. */
    Designator dereferenced() {
        Designator holder = innermost();
        Relation next = holder.relation == Relation.HIDDEN
                        || holder.type.filter(SourceType::isDescriptor).isPresent()
                ? Relation.ELEMENT
                : holder.type.filter(SourceType::isReference).isPresent() ? Relation.OBJECT : Relation.POINTEE;
        return new Designator(holder.spelling(), next, holder.type.flatMap(SourceType::target), 0, fortran);
    }

    /** The variable, field or element that is stored here, such as {@code grid.rows[]}. */
    String holderName() {
        Designator holder = innermost();
        return (holder.relation == Relation.POINTEE && !fortran ? "*" : "") + holder.spelling();
    }

    /** Whether a pointer is stored here, or a Fortran array's descriptor. */
    boolean holdsPointer() {
        Designator holder = innermost();
        return holder.relation != Relation.HIDDEN
                && holder.type
                        .filter(leaf -> leaf.isPointer() || leaf.isDescriptor())
                        .isPresent();
    }

    /** The array that this place is in, or else its variable. */
    String arrayName() {
        Designator current = this;
        while (current.relation != Relation.ELEMENT
                && current.type.filter(SourceType::isArray).isEmpty()) {
            Optional<Designator> inner = current.inner();
            if (inner.isEmpty()) {
                break;
            }
            current = inner.get();
        }
        return current.text.replaceFirst("(\\[]|\\(\\))+$", "");
    }

    private Designator innermost() {
        return inner().map(Designator::innermost).orElse(this);
    }

    private Optional<Designator> inner() {
        if (type.isEmpty() || type.get().isDescriptor()) {
            return Optional.empty();
        }
        SourceType outer = type.get();
        long within = outer.bytes() > 0 && relation != Relation.OBJECT ? Math.floorMod(offset, outer.bytes()) : offset;
        if (outer.isArray()) {
            return Optional.of(new Designator(
                    relation == Relation.POINTEE ? text : spelling(),
                    relation == Relation.HIDDEN ? relation : Relation.ELEMENT,
                    outer.target(),
                    within,
                    fortran));
        }
        // An empty base class shares its offset with the member after it.
        return outer.members().stream()
                .filter(member -> member.offset() <= within)
                .max(Comparator.comparingLong(SourceType.Member::offset)
                        .thenComparingLong(member -> member.type().bytes()))
                .map(member -> select(member, within - member.offset()));
    }

    private Designator select(SourceType.Member member, long within) {
        Optional<SourceType> inside = Optional.of(member.type());
        if (relation == Relation.HIDDEN || member.name().matches("_[A-Z_].*")) {
            return new Designator(spelling(), Relation.HIDDEN, inside, within, fortran);
        }
        if (member.name().isEmpty()) {
            return new Designator(text, relation, inside, within, fortran);
        }
        String prefix = fortran
                ? spelling() + "%"
                : relation != Relation.POINTEE ? spelling() + "." : text.equals(THIS) ? "" : text + "->";
        return new Designator(prefix + member.name(), Relation.OBJECT, inside, within, fortran);
    }

    private String spelling() {
        return relation == Relation.ELEMENT ? text + (fortran ? "()" : "[]") : text;
    }
}
