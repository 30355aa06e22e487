package outgrow.profile.trace;

/** The kinds of record, in the order of runtime/trace/format.h. */
public enum Kind {
    NONE,
    THREAD,
    FORK,
    BARRIER,
    LOOP,
    LOOP_END,
    PAGE_WAIT,
    LOCK,
    FILE_WAIT,
    CALL,
    SEND,
    RECEIVE,
    COLLECTIVE,
    FAULT,
    MOVE,
    TOUCH,
    SAMPLE,
    ALLOCATE,
    FREE,
    NAME,
    TEXT,
    FRAMES,
    WORK,
    ACCESSES,
    COUNTER,
    END
}
