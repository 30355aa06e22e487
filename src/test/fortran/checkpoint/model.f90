! Units, random numbers, modules and netCDF across a checkpoint: model forks|region STEPS NETCDF_MODE.
module state
  use netcdf
  use, intrinsic :: iso_c_binding
  implicit none
  integer, parameter :: side = 150
  real(8), allocatable :: field(:, :), next(:, :)
  integer :: own = 3, history, variable, diary
  !$omp threadprivate(own)
  interface
    integer(c_int) function raise(number) bind(c)
      import
      integer(c_int), value :: number
    end function
    integer(c_int) function usleep(microseconds) bind(c)
      import
      integer(c_int), value :: microseconds
    end function
  end interface
contains
  subroutine check(status)
    integer, intent(in) :: status
    if (status /= 0) error stop 3
  end subroutine

  subroutine parallel_part(step)
    integer, intent(in) :: step
    integer :: y
    own = own + step
    !$omp do
    do y = 2, side - 1
      next(2:side - 1, y) = (field(2:side - 1, y - 1) + field(2:side - 1, y + 1) + field(3:, y)) / 3
    end do
  end subroutine

  subroutine serial_part(step)
    integer, intent(in) :: step
    character(8) :: stop_at
    integer :: push, count, at, status
    real(8) :: chance
    read (10, *) push
    call random_number(chance)
    field = next
    field(2 + step, 2 + mod(7 * step, side - 2)) = push + chance
    write (diary, '(i4, es24.16)') step, sum(field)
    write (11) step, field(:, 2 + step)
    read (12, rec=1 + mod(step, 3)) count
    write (12, rec=1 + mod(step, 3)) count + step
    flush (12)
    write (13, *) step
    open (14, file='appended.txt', position='append')
    write (14, *) step
    close (14)
    if (mod(step, 5) == 0) call check(nf90_put_var(history, variable, field, start=[1, 1, step / 5 + 1]))
    call get_environment_variable('STOP_AT', stop_at)
    read (stop_at, *, iostat=status) at
    if (status == 0 .and. at == step) call check(raise(15))
    status = usleep(4000)
  end subroutine
end module

program model
  use state
  implicit none
  character(16) :: style, word
  integer :: steps, mode, step, dimensions(3), sums, value
  call get_command_argument(1, style)
  call get_command_argument(2, word)
  read (word, *) steps
  call get_command_argument(3, word)
  read (word, *) mode
  allocate (field(side, side), next(side, side), source=0d0)
  open (10, file='forcing.txt', status='new')
  write (10, '(i2000)') (mod(step * step, 97), step=1, 200)
  rewind (10)
  open (newunit=diary, file='diary.txt', status='replace')
  open (11, file='columns.bin', form='unformatted')
  open (12, file='ledger.bin', access='direct', recl=4)
  do step = 1, 3
    write (12, rec=step) 0
  end do
  open (13, status='scratch')
  call check(nf90_create('history.nc', mode, history))
  call check(nf90_def_dim(history, 'x', side, dimensions(1)))
  call check(nf90_def_dim(history, 'y', side, dimensions(2)))
  call check(nf90_def_dim(history, 'time', nf90_unlimited, dimensions(3)))
  call check(nf90_def_var(history, 'h', nf90_double, dimensions, variable))
  call check(nf90_enddef(history))

  if (style == 'region') then
    !$omp parallel private(step)
    do step = 0, steps - 1
      call parallel_part(step)
      !$omp single
      call serial_part(step)
      !$omp end single
    end do
    !$omp end parallel
  else
    do step = 0, steps - 1
      !$omp parallel
      call parallel_part(step)
      !$omp end parallel
      call serial_part(step)
    end do
  end if

  sums = 0
  !$omp parallel reduction(+:sums)
  sums = sums + own
  !$omp end parallel
  rewind (13)
  do step = 1, steps
    read (13, *) value
    sums = sums + value * step
  end do
  write (diary, *) sums
  call check(nf90_close(history))
  print '(a)', 'done'
end program
