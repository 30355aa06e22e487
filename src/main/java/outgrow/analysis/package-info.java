/** Loops, how values evolve in them, and the memory that they touch. */
@NullMarked
package outgrow.analysis;

import org.jspecify.annotations.NullMarked;
