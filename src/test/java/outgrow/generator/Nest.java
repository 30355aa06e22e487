package outgrow.generator;

/** A loop nest whose outer iterations are independent, given {@code clauses}. */
record Nest(String code, String clauses, Effects effects) {
    /** {@code directive} is "for" or "parallel for", with any clauses. */
    String under(String directive) {
        return "#pragma omp " + directive + clauses + "\n" + code;
    }
}
