/** Reads the checkpoints that programs save. docs/checkpoint-format.md describes them. */
@NullMarked
package outgrow.checkpoint;

import org.jspecify.annotations.NullMarked;
