! Arrays on the stack, which serial code declares and a parallel loop uses.
! usage: automatic [SIDE]
program automatic
  implicit none
  integer :: side = 500, round
  character(12) :: argument
  if (command_argument_count() > 0) then
    call get_command_argument(1, argument)
    read (argument, *) side
  end if
  do round = 1, 3
    call smooth(side, round)
    call smooth(7, round)
  end do
contains
  subroutine smooth(n, round)
    integer, intent(in) :: n, round
    real(8) :: field(n, n), smoothed(n, n)
    integer :: i, j
    do j = 1, n
      do i = 1, n
        field(i, j) = mod(i * round + 3 * j, 17)
      end do
    end do
    !$omp parallel do
    do j = 2, n - 1
      smoothed(:, j) = field(:, j - 1) + field(:, j + 1)
    end do
    print *, smoothed(1, 2), smoothed(n, n - 1)
  end subroutine smooth
end program automatic
