/** Reads the trace that the runtime writes, and finds the source lines of its addresses. */
@NullMarked
package outgrow.profile.trace;

import org.jspecify.annotations.NullMarked;
