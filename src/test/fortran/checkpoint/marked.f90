! The module's procedures. Each run adds one step.
program marked
  use outgrow
  use, intrinsic :: iso_c_binding
  implicit none
  integer, target :: step = 0
  complex(8), target :: phase = (1, 0)
  real, allocatable, target :: field(:, :)
  integer(8), pointer :: counts(:, :)
  integer :: i, status
  allocate (field(3, 2), source=1.0)
  call outgrow_persist('step  ', step)
  call outgrow_persist('phase', phase)
  call outgrow_persist('field', field)
  call c_f_pointer(outgrow_allocate_in_file('counts', 0_8, [2, 5000]), counts, [2, 5000])
  call outgrow_begin()
  step = step + 1
  phase = phase * (0, 1)
  field(3, 1) = field(3, 1) + step
  !$omp parallel do
  do i = 1, 5000
    counts(2, i) = counts(2, i) + i
  end do
  status = outgrow_commit()
  call outgrow_forget('phase')
  print '(l1, 2i2, 2f5.1, i9)', outgrow_first_run(), status, step, real(phase), sum(field), sum(counts)
end program
