package outgrow.typecheck;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.diagnostics.Place;
import outgrow.llvm.Constants;
import outgrow.llvm.DebugInfo.Binding;
import outgrow.llvm.IrModule;
import outgrow.llvm.SourceType;
import outgrow.llvm.Value;

/** Writes the constants of runtime/typecheck/description.h. Each object file has its own. */
final class Descriptions {
    private final IrModule module;
    private final Constants constants;
    private final Map<SourceType, Layout> layouts = new HashMap<>();
    private final IdentityHashMap<Layout, Value> written = new IdentityHashMap<>();

    Descriptions(IrModule module, Constants constants) {
        this.module = module;
        this.constants = constants;
    }

    /** Of the elements, if it is an array. */
    Layout layoutOf(SourceType type) {
        SourceType element = type.element();
        Layout layout = layouts.get(element);
        if (layout == null) {
            layout = element.kind() == SourceType.Kind.RECORD && element.bytes() > 0
                    ? recordOf(element)
                    : Layout.number(element);
            layouts.put(element, layout);
        }
        return layout;
    }

    /** How many elements of its layout a type has. Zero if that is not fixed. */
    long countOf(SourceType type) {
        return type.kind() == SourceType.Kind.POINTER
                ? 1
                : type.bytes() / layoutOf(type).bytes();
    }

    private Layout recordOf(SourceType type) {
        List<Layout.Field> fields = new ArrayList<>();
        List<SourceType.Member> members = type.members();
        boolean hasGaps = false;
        for (SourceType.Member member : members) {
            boolean isStorage =
                    member.alignment() > 1 && layoutOf(member.type()).bytes() == 1;
            Layout layout = member.fieldBits() > 0 || isStorage ? Layout.BYTE : layoutOf(member.type());
            long count = member.fieldBits() > 0 ? Math.ceilDiv(member.fieldBits(), Byte.SIZE) : countOf(member.type());
            boolean flexible = member.equals(members.getLast())
                    && member.type().isArray()
                    && !member.type().isDescriptor();
            // Without a size, it is a descriptor or a type that is only declared.
            hasGaps |= member.isVirtual() || layout.hasGaps() || (count == 0 && !flexible);
            if (!member.isVirtual() && (count > 0 || flexible)) {
                fields.add(new Layout.Field(member.name(), member.offset(), count, layout));
            }
        }
        return Layout.record(type.name(), type.bytes(), fields, hasGaps);
    }

    /** The site of storage that these variables share, as those of a COMMON block do. */
    Value storageOf(List<Binding> variables, long bytes, String name) {
        Binding first = variables.getFirst();
        if (variables.size() == 1 && first.offset() == 0) {
            return site(
                    first.place(),
                    first.name(),
                    first.type().map(this::layoutOf),
                    first.type().map(this::countOf).orElse(0L));
        }
        List<Layout.Field> fields = variables.stream()
                .flatMap(variable -> variable.type().filter(type -> countOf(type) > 0).stream()
                        .map(type ->
                                new Layout.Field(variable.name(), variable.offset(), countOf(type), layoutOf(type))))
                .toList();
        return site(first.place(), name, Optional.of(Layout.record("common block", bytes, fields, true)), 1);
    }

    Value site(Place place, String name, Optional<Layout> layout, long count) {
        return constants.record(List.of(
                constants.text(place.file()),
                word(place.line()),
                constants.text(name),
                layout.map(this::typeOf).orElse(module.pointer().zero()),
                word(count)));
    }

    private Value typeOf(Layout layout) {
        Value type = written.get(layout);
        if (type == null) {
            List<Value> members = layout.fields().stream()
                    .flatMap(field -> Stream.of(
                            constants.text(field.name()),
                            word(field.offset()),
                            word(field.count()),
                            typeOf(field.layout())))
                    .toList();
            type = constants.record(List.of(
                    constants.text(layout.name()),
                    word(layout.kind()),
                    word(layout.bytes()),
                    word(layout.identity()),
                    word(layout.fields().size()),
                    members.isEmpty() ? module.pointer().zero() : constants.record(members)));
            written.put(layout, type);
        }
        return type;
    }

    private Value word(long number) {
        return module.word().constant(number);
    }
}
