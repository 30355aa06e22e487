/** Writes a trace in other tools' formats. */
@NullMarked
package outgrow.profile.export;

import org.jspecify.annotations.NullMarked;
