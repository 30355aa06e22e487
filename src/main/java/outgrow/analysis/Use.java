package outgrow.analysis;

/** What an access does with memory. */
public enum Use {
    READ,
    /** A read of a variable whose address should not be given away, since the optimiser knows all its uses. */
    PROBE,
    /** A read whose value the footprint itself depends on. Only proofs tell these apart. */
    STEER,
    WRITE
}
