package outgrow.profile.model;

import java.util.Map;

/**
 * Johnson's model of what a program's memory accesses cost on one node. It knows latencies only: no bandwidth, prefetching or L3.
 *
 * @param cacheSeconds what the slowest thread spends in L1 and L2
 * @param l2Share of all accesses, those that miss L1
 * @param memoryShare of all accesses, those that miss L2 as well
 */
public record Estimator(int threads, double cacheSeconds, double l2Share, double memoryShare) {
    public record Accesses(double reads, double writes) {
        public static final Accesses NONE = new Accesses(0, 0);

        public Accesses plus(Accesses other) {
            return new Accesses(reads + other.reads, writes + other.writes);
        }

        public Accesses times(double factor) {
            return new Accesses(reads * factor, writes * factor);
        }

        public double total() {
            return reads + writes;
        }

        double secondsIn(Device device) {
            return (reads * device.readNs() + writes * device.writeNs()) / 1e9;
        }

        double joulesIn(Device device) {
            return (reads * device.readNj() + writes * device.writeNj()) / 1e9;
        }
    }

    public record Estimate(double seconds, double joules) {}

    public static Estimator of(int threads, Accesses ofBusiestThread, double l2Share, double memoryShare) {
        return new Estimator(
                threads,
                ofBusiestThread.secondsIn(Device.L1) + l2Share * ofBusiestThread.secondsIn(Device.L2),
                l2Share,
                memoryShare);
    }

    /** Each device that is named draws power, even if nothing lies in it. */
    public Estimate estimate(Map<Device, Accesses> placement) {
        double seconds = cacheSeconds
                + placement.entrySet().stream()
                        .mapToDouble(part -> busySeconds(part.getKey(), part.getValue()))
                        .sum();
        double joules = threads * (Device.L1.leakageWatts() + Device.L2.leakageWatts()) * seconds;
        for (Map.Entry<Device, Accesses> part : placement.entrySet()) {
            Device device = part.getKey();
            Accesses accesses = part.getValue();
            joules += accesses.joulesIn(Device.L1)
                    + l2Share * accesses.joulesIn(Device.L2)
                    + memoryShare * accesses.joulesIn(device);
            joules += device.channels() * device.leakageWatts() * (seconds - busySeconds(device, accesses))
                    + device.refreshWatts() * seconds;
        }
        return new Estimate(seconds, joules);
    }

    private double busySeconds(Device device, Accesses accesses) {
        return memoryShare * accesses.secondsIn(device) / device.channels();
    }
}
