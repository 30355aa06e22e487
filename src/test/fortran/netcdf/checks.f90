module checks
  use netcdf
  implicit none

contains

  subroutine ok(status)
    integer, intent(in) :: status

    call gives(nf90_noerr, status)
  end subroutine

  subroutine gives(expected, status)
    integer, intent(in) :: expected, status

    call expect(status == expected, trim(nf90_strerror(expected)) // ', not: ' // trim(nf90_strerror(status)))
  end subroutine

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(len=*), intent(in) :: what

    if (.not. condition) error stop 'expected ' // what
  end subroutine
end module
