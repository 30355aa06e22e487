/** Generates the Fortran module {@code netcdf}, because flang cannot read the one that gfortran built. */
@NullMarked
package outgrow.netcdf;

import org.jspecify.annotations.NullMarked;
