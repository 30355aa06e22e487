package outgrow.analysis;

/** What an access does with memory. */
public enum Use {
    READ,
    /** A read whose value the footprint itself depends on. Only proofs tell these apart. */
    STEER,
    WRITE
}
