/** Runs a program with stock OpenMP and across ranks, and compares what the two runs leave behind. */
@NullMarked
package outgrow.verify;

import org.jspecify.annotations.NullMarked;
