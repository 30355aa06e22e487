! Mixes a tracer between columns. Only `old` has a halo.
module fields
  real(8), allocatable :: old(:, :), new(:, :)
  real(8) :: mixing(1000)
end module

program tracer
  use fields
  implicit none
  character(16) :: argument
  integer :: columns, step, j
  call get_command_argument(1, argument)
  read (argument, *) columns
  allocate (new(1000, 0:columns + 1), old(1000, 0:columns + 1))
  old(:, 0) = 0
  old(:, columns + 1) = 0
  mixing = 0.25d0
  !$omp parallel do
  do j = 1, columns
    new(:, j) = j
  end do
  do step = 1, 20
    !$omp parallel do
    do j = 1, columns
      old(:, j) = new(:, j)
    end do
    !$omp parallel do
    do j = 1, columns
      new(:, j) = old(:, j) + mixing * (old(:, j - 1) + old(:, j + 1))
    end do
  end do
  print *, new(1, 2)
end program
