package outgrow.profile.model;

import java.nio.file.Path;
import java.util.List;
import outgrow.report.Json;

/** A kind of memory, and a user's file that describes one. Times and energies are for one access, leakage for one channel. */
public record Device(
        int version,
        String name,
        double readNs,
        double writeNs,
        double readNj,
        double writeNj,
        double leakageWatts,
        double refreshWatts,
        int channels) {
    private static final int VERSION = 1;

    // From Johnson's thesis, which took the SSD's from measurements and the others from the DESTINY simulator.
    public static final Device L1 = new Device(VERSION, "L1", 0.849, 0.781, 0.0111, 0.0069, 0.00321, 0, 1);
    public static final Device L2 = new Device(VERSION, "L2", 2.22, 2.22, 0.0198, 0.0053, 0.01186, 0, 1);
    public static final Device DRAM =
            new Device(VERSION, "DRAM", 12.57, 12.57, 0.0982, 0.0996, 5.415, 94.932 / 451.282, 2);
    public static final Device PCRAM = new Device(VERSION, "PCRAM", 33.808, 183.4, 0.2355, 26.035, 2.787, 0, 2);
    public static final Device NAND = new Device(VERSION, "NAND", 16_256, 200_440, 696.41, 1782, 0.00074, 0, 2);
    public static final Device SSD = new Device(VERSION, "SSD", 80_000, 50_000, 480_000, 325_000, 1.125, 0, 1);

    public static final List<Device> MEMORIES = List.of(DRAM, PCRAM, NAND, SSD);

    public Device {
        if (channels < 1) {
            throw new IllegalArgumentException("must have 1 or more as 'channels'");
        }
    }

    /** One of the memories by its name, or else a file. */
    public static Device named(String name) {
        return MEMORIES.stream()
                .filter(device -> device.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseGet(() -> Json.read(
                        Path.of(name),
                        Device.class,
                        VERSION,
                        "Name DRAM, PCRAM, NAND, SSD, or a file like the one in docs/profile.md."));
    }
}
