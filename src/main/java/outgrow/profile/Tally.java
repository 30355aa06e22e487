package outgrow.profile;

import java.util.stream.Stream;

/** A cost that is being added up. Waiting is in ns. */
final class Tally {
    double bytes;
    double messages;
    double faults;
    double waited;

    static Tally sum(Stream<Tally> parts) {
        Tally sum = new Tally();
        parts.forEach(part -> sum.add(part, 1));
        return sum;
    }

    void add(Tally other, double factor) {
        bytes += factor * other.bytes;
        messages += factor * other.messages;
        faults += factor * other.faults;
        waited += factor * other.waited;
    }

    Report.Cost cost() {
        return new Report.Cost(Math.round(bytes), Math.round(messages), Math.round(faults), waited / 1e9);
    }
}
