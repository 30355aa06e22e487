/** {@code outgrow compress}, {@code decompress} and {@code pattern}. */
@NullMarked
package outgrow.compress;

import org.jspecify.annotations.NullMarked;
