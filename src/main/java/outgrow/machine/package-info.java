/** {@code outgrow machine}: measures a node, its network and its compilers. */
@NullMarked
package outgrow.machine;

import org.jspecify.annotations.NullMarked;
