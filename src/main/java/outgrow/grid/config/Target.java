package outgrow.grid.config;

import java.util.Locale;

public enum Target {
    DISTRIBUTED,
    OPENMP,
    SERIAL,
    OFFLOAD,
    OPENACC;

    public boolean isDevice() {
        return this == OFFLOAD || this == OPENACC;
    }

    public boolean usesThreads() {
        return this == DISTRIBUTED || this == OPENMP;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
