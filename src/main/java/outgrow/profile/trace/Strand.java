package outgrow.profile.trace;

import java.nio.channels.FileChannel;

/** A cursor that also tells what the thread did since the record before: it computed, and then it waited. Times are in ns. */
public final class Strand extends Cursor {
    private static final int IS_CLOSING = 2;
    private static final int IS_FIRST_TOUCH = 1;

    public long computed;
    public long waited;
    public Activity waiting = Activity.IDLE;

    /** The loop or region in which it computed, or zero. */
    public long place;

    public boolean serial;

    /** The fork or barrier that it has passed last. Later ones have greater numbers. */
    public long meeting;

    private final boolean isMain;
    private final boolean hasCompany;
    private long accounted;
    private long lastSample;
    private boolean ended;
    private long region;
    private long nextPlace;
    private boolean inRegion;

    Strand(ThreadTrace thread, FileChannel channel, long end, boolean hasCompany) {
        super(thread, channel, end);
        this.hasCompany = hasCompany;
        isMain = thread.rank().number() == 0 && thread.index() == 0;
    }

    @Override
    public boolean next() {
        if (ended || !(super.next() || endAtLastSample())) {
            return false;
        }
        place = nextPlace;
        boolean plainMpi = thread.rank().plainMpi();
        // A loop that one thread runs alone is serial code, unless there is no other.
        serial = isMain && !inRegion && (place == 0 || hasCompany) && !plainMpi;
        boolean running = thread.runsProgram() && (inRegion || isMain || plainMpi);
        computed = 0;
        waited = 0;
        switch (kind) {
            case FORK -> {
                account(running, isMain ? Activity.BARRIER : Activity.IDLE, running ? first : time);
                enter(site, true);
            }
            case BARRIER -> {
                account(running, Activity.BARRIER, first);
                boolean closes = (detail & IS_CLOSING) != 0;
                enter(closes ? 0 : region, !closes);
            }
            case LOOP, LOOP_END, END -> {
                account(running, Activity.IDLE, 0);
                nextPlace = site;
            }
            // Memory that is touched for the first time costs as much under stock OpenMP.
            case PAGE_WAIT -> account(running, Activity.PAGES, (detail & IS_FIRST_TOUCH) != 0 ? 0 : first);
            case LOCK -> account(running, Activity.LOCK, first);
            case FILE_WAIT -> account(running, Activity.FILE, first);
            case CALL -> account(running, Activity.MPI, first);
            case SAMPLE -> lastSample = time;
            default -> {}
        }
        return true;
    }

    public Activity computing() {
        return serial ? Activity.SERIAL : Activity.COMPUTING;
    }

    /** When {@code waited} ended. It never goes back. */
    public long clock() {
        return accounted;
    }

    /** A thread that was cut short has computed at least until then. */
    private boolean endAtLastSample() {
        ended = true;
        kind = Kind.END;
        time = lastSample;
        site = 0;
        return lastSample > accounted;
    }

    private void enter(long regionSite, boolean inside) {
        meeting = second;
        region = regionSite;
        nextPlace = regionSite;
        inRegion = inside;
    }

    private void account(boolean running, Activity reason, long duration) {
        long elapsed = Math.max(time - accounted, 0);
        accounted += elapsed;
        waiting = reason;
        waited = thread.runsProgram() ? Math.clamp(duration, 0, elapsed) : 0;
        computed = running ? elapsed - waited : 0;
    }
}
