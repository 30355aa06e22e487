! Writes a distributed field to netCDF from whichever thread's turn it is, and reads it back.
program history
  use netcdf
  use omp_lib
  implicit none
  integer, parameter :: nx = 300, ny = 200
  real, allocatable :: field(:, :)
  integer :: file, dimensions(3), variable, step, i, j

  allocate (field(nx, ny))
  call check(nf90_create('history.nc', nf90_clobber, file))
  call check(nf90_def_dim(file, 'x', nx, dimensions(1)))
  call check(nf90_def_dim(file, 'y', ny, dimensions(2)))
  call check(nf90_def_dim(file, 'time', nf90_unlimited, dimensions(3)))
  call check(nf90_def_var(file, 'field', nf90_float, dimensions, variable))
  call check(nf90_put_att(file, variable, 'units', 'K'))
  call check(nf90_enddef(file))
  !$omp parallel private(step)
  do step = 1, 3
    !$omp do
    do j = 1, ny
      do i = 1, nx
        field(i, j) = step * i + j
      end do
    end do
    if (mod(step, omp_get_num_threads()) == omp_get_thread_num()) then
      call check(nf90_put_var(file, variable, field, start=[1, 1, step]))
    end if
    !$omp barrier
  end do
  !$omp end parallel
  call check(nf90_get_var(file, variable, field, start=[1, 1, 2]))
  call check(nf90_close(file))
  print *, field(1, 1), field(nx, ny)

contains

  subroutine check(status)
    integer, intent(in) :: status
    if (status /= nf90_noerr) error stop trim(nf90_strerror(status))
  end subroutine check

end program history
