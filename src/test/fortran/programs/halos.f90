! Diffusion in one long region, whose barriers may be weakened and whose edges may run first.
program halos
  implicit none
  integer, parameter :: nx = 700, ny = 240, steps = 100
  real(8), allocatable :: a(:, :), b(:, :)
  integer :: i, j, step

  allocate (a(nx, ny), b(nx, ny))
  do j = 1, ny
    do i = 1, nx
      a(i, j) = mod(i * j, 17)
    end do
  end do
  b = a
  !$omp parallel private(step)
  do step = 1, steps
    call diffuse(nx, ny, b, a)
    call diffuse(nx, ny, a, b)
  end do
  !$omp end parallel
  print *, sum(a), a(nx / 2, ny / 5)

contains

  subroutine diffuse(m, n, to, from)
    integer, intent(in) :: m, n
    real(8), intent(inout) :: to(m, n)
    real(8), intent(in) :: from(m, n)
    integer :: i, j
    !$omp do
    do j = 2, n - 1
      do i = 2, m - 1
        to(i, j) = 0.25d0 * (from(i - 1, j) + from(i + 1, j) + from(i, j - 1) + from(i, j + 1))
      end do
    end do
  end subroutine
end program
