/** The passes that turn an OpenMP module into one that runs across ranks. */
@NullMarked
package outgrow.distribute;

import org.jspecify.annotations.NullMarked;
