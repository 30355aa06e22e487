package outgrow.distribute;

import java.util.ArrayList;
import java.util.List;
import outgrow.llvm.Builder;
import outgrow.llvm.IrModule;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/** A struct on the stack that carries values to a function which the runtime calls, perhaps on another rank. */
record Frame(Type type, Value address, Value size) {
    /** Stores the values in the first fields. {@code spare} are the types of any further ones. */
    static Frame pack(IrModule module, Builder builder, List<Value> values, List<Type> spare) {
        List<Type> fields = new ArrayList<>(values.stream().map(Value::type).toList());
        fields.addAll(spare);
        Type type = module.struct(fields);
        Frame frame = new Frame(type, builder.local(type), builder.word(module.sizeOf(type)));
        for (int i = 0; i < values.size(); i++) {
            frame.store(builder, i, values.get(i));
        }
        return frame;
    }

    /** The same frame as the called function sees it. */
    Frame at(Value otherAddress) {
        return new Frame(type, otherAddress, size);
    }

    Value load(Builder builder, int field) {
        return builder.load(type.fields().get(field), builder.field(type, address, field));
    }

    void store(Builder builder, int field, Value value) {
        builder.store(value, builder.field(type, address, field));
    }
}
