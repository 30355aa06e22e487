/** Turns a run's trace into a report in terms of the program's variables and lines. */
@NullMarked
package outgrow.profile;

import org.jspecify.annotations.NullMarked;
