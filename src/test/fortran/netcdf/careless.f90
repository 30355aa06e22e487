! Makes mistakes that the checks look for. The tests know its line numbers.
program careless
  use netcdf
  implicit none
  integer :: file, dimension, variable, status
  real :: values(101)

  values = 1
  status = nf90_create('careless.nc', nf90_clobber, file)
  status = nf90_def_dim(file, 'x', 100, dimension)
  status = nf90_def_var(file, 'x', nf90_float, [dimension], variable)
  status = nf90_put_var(file, variable, values(:100))
  status = nf90_enddef(file)
  call check(status)
  call check(nf90_put_var(file, variable, values(:50), count=[100]))

contains

  subroutine check(outcome)
    integer, intent(in) :: outcome
    if (outcome /= nf90_noerr) error stop
  end subroutine
end program
