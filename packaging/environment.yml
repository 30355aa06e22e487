# All that Outgrow needs, for a machine without root: conda env create -f packaging/environment.yml
# To link Fortran, add flang's runtime, which some mirrors lack: conda install -n outgrow -c conda-forge flang-rt_linux-64=22
# On a cluster, leave out openmpi and libnetcdf, and load the site's modules.
name: outgrow
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22
  - flang=22
  - libclang=22
  - llvm=22
  - llvm-openmp=22
  - llvm-tools=22
  - openmpi
  - libnetcdf=*=mpi_openmpi*
  # Only for building from a checkout.
  - openjdk=25
  - maven
