! A tracer spreads in a channel, and is written to ocean.nc as it goes. An ordinary OpenMP and netCDF program, which
! docs/tutorial.md takes to a cluster.
! usage: ocean [SIDE [STEPS]]
program ocean
  use netcdf
  implicit none
  integer, parameter :: records = 4
  real, allocatable :: tracer(:, :), next(:, :)
  integer :: side, steps, step, i, j, file, variable, dimensions(3)

  side = argument(1, 600)
  steps = argument(2, 200)
  allocate(tracer(side, side), next(side, side))
  !$omp parallel do
  do j = 1, side
    do i = 1, side
      tracer(i, j) = 20 * exp(-40 * ((real(i) / side - 0.3)**2 + (real(j) / side - 0.5)**2))
      next(i, j) = tracer(i, j)
    end do
  end do

  call check(nf90_create('ocean.nc', nf90_netcdf4, file))
  call check(nf90_def_dim(file, 'x', side, dimensions(1)))
  call check(nf90_def_dim(file, 'y', side, dimensions(2)))
  call check(nf90_def_dim(file, 'time', nf90_unlimited, dimensions(3)))
  call check(nf90_def_var(file, 'tracer', nf90_float, dimensions, variable))
  call check(nf90_enddef(file))

  do step = 1, steps
    call advance(tracer, next)
    call advance(next, tracer)
    if (mod(step, max(1, steps / records)) == 0) then
      call check(nf90_put_var(file, variable, tracer, start=[1, 1, step / max(1, steps / records)]))
    end if
  end do
  call check(nf90_close(file))
  print '(a, f10.6)', 'tracer at the centre:', tracer(side / 2, side / 2)

contains

  ! Diffusion, and a current towards larger x.
  subroutine advance(from, to)
    real, intent(in) :: from(side, side)
    real, intent(inout) :: to(side, side)
    integer :: i, j
    !$omp parallel do
    do j = 2, side - 1
      do i = 2, side - 1
        to(i, j) = 0.2 * (from(i, j) + from(i, j - 1) + from(i, j + 1)) + 0.3 * from(i - 1, j) + 0.1 * from(i + 1, j)
      end do
    end do
  end subroutine

  integer function argument(position, default)
    integer, intent(in) :: position, default
    character(len=20) :: text
    argument = default
    if (command_argument_count() < position) return
    call get_command_argument(position, text)
    read (text, *) argument
  end function

  subroutine check(status)
    integer, intent(in) :: status
    if (status /= nf90_noerr) error stop trim(nf90_strerror(status))
  end subroutine
end program
