! Prints by how many kilobytes the peak memory grows while an array of 128 MB is written and read.
program large
  use checks
  implicit none
  real(8), allocatable :: field(:, :)
  integer :: file, x, varid, before

  allocate (field(4096, 4096), source=1.0_8)
  call ok(nf90_create('large.nc', nf90_64bit_offset, file))
  call ok(nf90_def_dim(file, 'x', 4096, x))
  call ok(nf90_def_var(file, 'field', nf90_byte, [x, x], varid))
  call ok(nf90_enddef(file))
  before = peak_kilobytes()
  call write_and_read(field)
  print '(i0)', peak_kilobytes() - before
  call ok(nf90_close(file))

contains

  ! Here the compiler cannot know that the array is contiguous.
  subroutine write_and_read(values)
    real(8), intent(inout) :: values(:, :)

    call ok(nf90_put_var(file, varid, values))
    call ok(nf90_get_var(file, varid, values))
  end subroutine

  integer function peak_kilobytes()
    character(len=80) :: line
    integer :: unit

    open (newunit=unit, file='/proc/self/status', action='read')
    do
      read (unit, '(a)') line
      if (line(:6) == 'VmHWM:') exit
    end do
    close (unit)
    read (line(8:), *) peak_kilobytes
  end function
end program
