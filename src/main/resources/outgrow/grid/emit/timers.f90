module grid_timers
  use, intrinsic :: iso_c_binding, only: c_char, c_funloc, c_funptr, c_int, c_size_t
  implicit none
  private
  public :: grid_clock, grid_record

  type :: timer
    character(:), allocatable :: name
    integer(8) :: calls = 0
    real(8) :: seconds = 0, bytes = 0
  end type
  type(timer), allocatable :: timers(:)

  ! Fortran's units are closed by the time of the report.
  interface
    integer(c_int) function c_atexit(handler) bind(c, name='atexit')
      import :: c_funptr, c_int
      type(c_funptr), value :: handler
    end function
    integer(c_size_t) function c_write(file, text, length) bind(c, name='write')
      import :: c_char, c_int, c_size_t
      integer(c_int), value :: file
      character(kind=c_char) :: text(*)
      integer(c_size_t), value :: length
    end function
  end interface

contains

  real(8) function grid_clock()
    integer(8) :: count, rate
    call system_clock(count, rate)
    grid_clock = real(count, 8) / real(rate, 8)
  end function

  subroutine grid_record(name, start, bytes)
    character(*), intent(in) :: name
    real(8), intent(in) :: start, bytes
    integer :: i
    if (.not. allocated(timers)) then
      allocate(timers(0))
      i = c_atexit(c_funloc(report))
    end if
    do i = 1, size(timers)
      if (timers(i)%name == name) exit
    end do
    if (i > size(timers)) timers = [timers, timer(name)]
    timers(i)%calls = timers(i)%calls + 1
    timers(i)%seconds = timers(i)%seconds + grid_clock() - start
    timers(i)%bytes = timers(i)%bytes + bytes
  end subroutine

  subroutine report() bind(c, name='')
    character(24) :: calls, seconds, rate
    character(:), allocatable :: line
    integer(c_size_t) :: written
    integer :: i
    do i = 1, size(timers)
      write(calls, '(i0)') timers(i)%calls
      write(seconds, '(f24.6)') timers(i)%seconds
      write(rate, '(f24.2)') timers(i)%bytes / max(timers(i)%seconds, 1d-9) / 1d9
      line = 'outgrow: loop ' // timers(i)%name // ': ' // trim(calls) // ' calls, ' // trim(adjustl(seconds)) &
        // ' s, ' // trim(adjustl(rate)) // ' GB/s' // new_line('a')
      written = c_write(2, line, len(line, c_size_t))
    end do
  end subroutine
end module
