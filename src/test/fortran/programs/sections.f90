! Array sections of allocatables, pointers and components: in assignments, and as arguments.
module fields
  implicit none
  integer, parameter :: nx = 1000, ny = 600, nz = 24
  type state
    real(8), allocatable :: heat(:, :, :), salt(:, :, :)
  end type
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  real(8), pointer :: p(:, :), q(:, :)
contains
  subroutine add_column(to, from)
    real(8), intent(out) :: to(:)
    real(8), intent(in) :: from(:)
    to = 2 * from + 1
  end subroutine

  subroutine lift(ocean)
    type(state), intent(inout) :: ocean
    integer :: k
    !$omp parallel do
    do k = 1, nz
      ocean%salt(:, :, k) = k
    end do
    !$omp parallel do
    do k = 2, nz
      ocean%heat(:, :, k) = ocean%salt(:, :, k - 1)
    end do
  end subroutine
end module

program sections
  use fields
  implicit none
  type(state) :: ocean
  integer :: j, step
  allocate (a(nx, ny), b(nx, ny), c(nx, ny), p(nx, ny), q(nx, ny), ocean%heat(100, 200, nz), ocean%salt(100, 200, nz))
  do step = 1, 3
    !$omp parallel do
    do j = 1, ny
      a(:, j) = j + step
      q(:, j) = j - step
    end do
    !$omp parallel do
    do j = 2, ny - 1
      b(2:, j) = a(:nx - 1, j - 1) + a(2:, j + 1)
    end do
    !$omp parallel do
    do j = 2, ny - 1
      call add_column(c(2:nx:2, j), b(2:nx:2, j))
    end do
    !$omp parallel do
    do j = 2, ny
      p(:, j) = q(:, j - 1)
    end do
    call lift(ocean)
  end do
  print *, c(2, 2), c(nx, ny - 1), c(500, ny / 2 + 1), p(7, ny / 2 + 1), ocean%heat(3, 4, nz / 2 + 1)
end program
