/** The pass behind {@code --check-types}. Its runtime is in runtime/typecheck. */
@NullMarked
package outgrow.typecheck;

import org.jspecify.annotations.NullMarked;
