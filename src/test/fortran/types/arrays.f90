! A comment marks each line that must get a finding.
module state
  type :: station
    real(8) :: height
    integer :: id
  end type
  type :: route
    type(station) :: ends(2)
    integer :: stops
  end type
  real :: scratch(4)
  integer :: overlay(4)
  equivalence (scratch, overlay)
  real(8), allocatable :: heat(:, :)
  real :: table(10)
end module

program arrays
  use state
  use netcdf
  use mpi
  implicit none
  integer, external :: nf_put_var_real, nf_put_vara_double
  integer :: error, file, x, id, steps
  real :: spacing(2)
  real, pointer :: salt(:)
  integer(8), allocatable :: copied(:)
  type(station), allocatable :: stations(:)
  type(route) :: routes(2)
  logical :: wet(3) = .true.
  common /grid/ steps, spacing

  call mpi_init(error)
  allocate(heat(3, 4), salt(5), stations(2))
  copied = [1_8, 2_8]
  call mpi_bcast(heat, 12, MPI_DOUBLE_PRECISION, 0, MPI_COMM_SELF, error)
  call mpi_bcast(heat, 12, MPI_REAL, 0, MPI_COMM_SELF, error) ! type: `heat[0]` is real(8)
  call mpi_bcast(heat(1, 2), 12, MPI_REAL8, 0, MPI_COMM_SELF, error) ! extent: 24 bytes past the end of `heat`
  call mpi_bcast(heat(1, :), 4, MPI_REAL8, 0, MPI_COMM_SELF, error)
  call mpi_bcast(salt, 5, MPI_INTEGER, 0, MPI_COMM_SELF, error) ! type: `salt[0]` is real(4)
  call mpi_bcast(copied, 2, MPI_INTEGER, 0, MPI_COMM_SELF, error) ! type: is integer(8)
  call mpi_bcast(stations(2)%height, 1, MPI_REAL, 0, MPI_COMM_SELF, error) ! type: `stations[1].height`
  call mpi_bcast(routes(2)%ends(2)%height, 1, MPI_REAL8, 0, MPI_COMM_SELF, error)
  call mpi_bcast(routes(2)%stops, 1, MPI_REAL, 0, MPI_COMM_SELF, error) ! type: `routes[1].stops` is integer
  call mpi_bcast(scratch, 4, MPI_REAL, 0, MPI_COMM_SELF, error)
  call mpi_bcast(heat(2, :), 4, MPI_REAL, 0, MPI_COMM_SELF, error) ! type: is real(8)
  call mpi_bcast(table, 11, MPI_REAL, 0, MPI_COMM_SELF, error) ! extent: 4 bytes past the end of `table`
  call mpi_bcast(wet, 3, MPI_LOGICAL, 0, MPI_COMM_SELF, error)
  call mpi_bcast(spacing, 2, MPI_REAL, 0, MPI_COMM_SELF, error)
  call mpi_bcast(steps, 3, MPI_INTEGER, 0, MPI_COMM_SELF, error) ! type: `/grid/.spacing[0]` is real
  call mpi_allreduce(MPI_IN_PLACE, table, 10, MPI_REAL, MPI_SUM, MPI_COMM_SELF, error)
  call automatic(4)

  error = nf90_create('out.nc', nf90_clobber, file)
  error = nf90_def_dim(file, 'x', 12, x)
  error = nf90_def_var(file, 'heat', nf90_double, [x], id)
  error = nf90_enddef(file)
  error = nf90_put_var(file, id, heat, count=[12])
  error = nf90_put_var(file, id, table, count=[12]) ! extent: moves 12 values, but its array has 10
  error = nf_put_vara_double(file, id, [1], [12], heat)
  error = nf_put_var_real(file, id, heat) ! type: reads 12 x NC_FLOAT
  error = nf90_close(file)
  call mpi_finalize(error)

contains

  subroutine automatic(n)
    include 'mpif.h'
    integer, intent(in) :: n
    complex :: waves(n)
    waves = 0
    call mpi_bcast(waves, n, MPI_COMPLEX, 0, MPI_COMM_SELF, error)
    call mpi_bcast(waves, 1, MPI_DOUBLE_COMPLEX, 0, MPI_COMM_SELF, error) ! type: `waves[0]` is complex
  end subroutine
end program
