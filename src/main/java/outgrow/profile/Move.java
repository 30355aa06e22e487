package outgrow.profile;

import java.util.List;
import outgrow.profile.trace.Cursor;

/** The details of a fault's or a move's record. */
final class Move {
    static final int TO_EVERYONE = 0xffff;
    static final int PAGE_BYTES = 4096;
    private static final int STARTS_MESSAGE = 4;
    private static final int SAMPLING_SHIFT = 3;

    enum Type {
        PAGES,
        FRESH_PAGES,
        CHANGES,
        RELAYED_CHANGES
    }

    private static final List<Type> TYPES = List.of(Type.values());

    private Move() {}

    static Type typeOf(Cursor record) {
        return TYPES.get(record.detail % STARTS_MESSAGE);
    }

    /** Pages are recorded by the rank that gets them, and changes by the one that sends them. */
    static boolean arrives(Cursor record) {
        return typeOf(record) == Type.PAGES || typeOf(record) == Type.FRESH_PAGES;
    }

    /** For how many the record stands. */
    static double weightOf(Cursor record) {
        return Math.scalb(1.0, record.detail >> SAMPLING_SHIFT);
    }

    static double bytesOf(Cursor record) {
        return weightOf(record) * record.count;
    }

    /** Pages were asked for, which is a message too. */
    static double messagesOf(Cursor record) {
        return (record.detail & STARTS_MESSAGE) == 0 ? 0 : weightOf(record) * (arrives(record) ? 2 : 1);
    }
}
