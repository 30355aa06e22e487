/** Tells what the passes did to a program, in the terms of its source. */
@NullMarked
package outgrow.explain;

import org.jspecify.annotations.NullMarked;
