! The model of shallow_water.grid.c, with the same configuration.
module basin
  implicit none
  real, parameter :: gravity = 9.81, coriolis = 0.1, dt = 0.02
  integer :: nx, ny
  real, CELL, 2D :: h, energy
  real, X_EDGE, 2D :: u, flux_x
  real, Y_EDGE, 2D :: v, flux_y
  real, VERTEX, 2D :: vorticity
contains
  subroutine transport()
    foreach e in grid | x{2..nx}
      flux_x(e) = u(e) * 0.5 * (h(e%west) + h(e%east))
    end foreach
    foreach f in grid | y{2..ny}
      flux_y(f) = v(f) * 0.5 * (h(f%south) + h(f%north))
    end foreach
    foreach c in grid
      h(c) = h(c) - dt * (flux_x(c%east) - flux_x(c%west) + flux_y(c%north) - flux_y(c%south))
    end foreach
  end subroutine

  subroutine diagnose()
    real :: kinetic
    foreach p in grid | x{2..nx} | y{2..ny}
      vorticity(p) = 4 * (coriolis + v(p%east) - v(p%west) - u(p%north) + u(p%south)) &
        / REDUCE(+, n={0..3}, h(p%cells(n)))
    end foreach
    foreach c in grid
      kinetic = 0.25 * (u(c%west)**2 + u(c%east)**2 + v(c%south)**2 + v(c%north)**2)
      energy(c) = gravity * h(c) + kinetic
    end foreach
  end subroutine

  subroutine accelerate()
    foreach e in grid | x{2..nx}
      u(e) = u(e) + dt * (0.125 * (vorticity(e%south) + vorticity(e%north)) * REDUCE(+, n={0..3}, flux_y(e%across(n))) &
        - (energy(e%east) - energy(e%west)))
    end foreach
    foreach f in grid | y{2..ny}
      v(f) = v(f) - dt * (0.125 * (vorticity(f%west) + vorticity(f%east)) * REDUCE(+, n={0..3}, flux_x(f%across(n))) &
        + (energy(f%north) - energy(f%south)))
    end foreach
  end subroutine
end module

program shallow_water
  use basin
  implicit none
  integer :: step, steps
  integer(8) :: checksum = 0

  nx = argument(1)
  ny = argument(2)
  steps = argument(3)
  ALLOC h, energy, u, flux_x, v, flux_y, vorticity
  foreach c in grid
    h(c) = 10 + 1 / (1 + 200 * ((real(c%x - 1) / nx - 0.5)**2 + (real(c%y - 1) / ny - 0.4)**2))
  end foreach
  do step = 1, steps
    call transport()
    call diagnose()
    call accelerate()
  end do
  foreach c in grid
    checksum = checksum + int(h(c) * 1e6, 8) * (1 + mod(c%x - 1 + 3 * (c%y - 1), 7))
  end foreach
  print '(a, i0)', 'checksum ', checksum
  DEALLOC h, energy, u, flux_x, v, flux_y, vorticity
contains
  integer function argument(position)
    integer, intent(in) :: position
    character(20) :: text
    if (command_argument_count() /= 3) error stop 'usage: shallow_water NX NY STEPS'
    call get_command_argument(position, text)
    read(text, *) argument
  end function
end program
