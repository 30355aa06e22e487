! Modules, allocatables, array syntax, reductions, threadprivate data, and input and output from any thread.
module state
  implicit none
  real(8), allocatable :: height(:, :), next(:, :)
  integer :: visits = 10
  !$omp threadprivate(visits)
end module state

program ocean
  use omp_lib
  use state
  implicit none
  integer :: n = 301, steps = 4
  namelist /run/ n, steps

  open (10, file='run.nml', status='replace')
  write (10, '(a)') '&run n = 403, steps = 6 /'
  rewind (10)
  read (10, nml=run)
  close (10)

  allocate (height(0:n, -1:n), next(0:n, -1:n))
  height = 1
  height(:, 100) = 64
  next = height
  call advance()
  call reduce(height(1:, 1:))
  call reduce(height(1:0, 1:0))
  call threadprivates()
  call files()
  stop 4

contains

  subroutine advance()
    integer :: step, i, j
    !$omp parallel private(step)
    do step = 1, steps
      !$omp do schedule(static, 5)
      do j = 0, n - 1
        do i = 1, n - 1
          next(i, j) = (height(i - 1, j) + height(i + 1, j) + height(i, j - 1) + height(i, j + 1)) / 4
        end do
      end do
      !$omp workshare
      height = next + 0.25d0
      !$omp end workshare
    end do
    !$omp end parallel
  end subroutine advance

  subroutine reduce(field)
    real(8), intent(in) :: field(:, :)
    real(8) :: total, highest, by_column(size(field, 1))
    integer :: i, j, last
    total = 0; highest = 0; by_column = 0; last = 0
    !$omp parallel do collapse(2) reduction(+:total) reduction(max:highest) if (size(field) > 0)
    do j = 1, size(field, 2)
      do i = 1, size(field, 1)
        total = total + field(i, j)
        highest = max(highest, field(i, j))
      end do
    end do
    !$omp parallel do reduction(+:by_column) schedule(dynamic, 7)
    do j = 1, size(field, 2)
      by_column = by_column + field(:, j)
    end do
    !$omp parallel do reduction(+:last)
    do j = size(field, 2), 1, -3
      last = last + j
    end do
    print *, total, highest, sum(by_column), last
  end subroutine reduce

  subroutine threadprivates()
    integer :: seen(0:63), marks(2)
    common /marked/ marks
    !$omp threadprivate(/marked/)
    visits = 20
    marks = [1, 2]
    !$omp parallel copyin(/marked/)
    marks(2) = marks(2) + omp_get_thread_num()
    visits = visits + 1
    !$omp end parallel
    !$omp parallel
    seen(omp_get_thread_num()) = 100 * marks(2) + visits
    !$omp end parallel
    print *, seen(:omp_get_max_threads() - 1)
  end subroutine threadprivates

  subroutine files()
    integer :: turn, count
    character(20) :: text
    open (11, file='height.bin', form='unformatted', status='replace')
    open (12, status='scratch')
    !$omp parallel private(turn, text)
    write (12, *) 'a', 'whole', 'line'
    do turn = omp_get_num_threads() - 1, 0, -1
      if (turn == omp_get_thread_num()) then
        write (text, '(i3.3, f8.3)') turn, height(turn + 1, 99)
        print '(a, i3)', trim(text), turn
        write (11) height(:, turn::2)
      end if
      !$omp barrier
    end do
    !$omp end parallel
    rewind (11)
    read (11) next(:, 0:100)
    rewind (12)
    do count = 1, omp_get_max_threads()
      read (12, '(a)') text
      print *, text
    end do
    print *, sum(next)
  end subroutine files

end program ocean
