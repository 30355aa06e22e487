/** {@code outgrow grid icosahedral}: triangular meshes of the sphere. docs/grid-meshes.md defines their tables. */
@NullMarked
package outgrow.mesh;

import org.jspecify.annotations.NullMarked;
