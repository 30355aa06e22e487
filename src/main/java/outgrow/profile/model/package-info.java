/** The arithmetic of efficiency, networks and memories. It knows nothing of traces. */
@NullMarked
package outgrow.profile.model;

import org.jspecify.annotations.NullMarked;
