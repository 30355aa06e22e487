! The Fortran side of outgrow.h, which describes each procedure. `outgrow fc` finds this module by itself. Other
! compilers need this file among the sources, and then it does nothing.
module outgrow
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: outgrow_persist, outgrow_allocate, outgrow_allocate_in_file, outgrow_forget, outgrow_first_run
  public :: outgrow_checkpoint, outgrow_checkpoint_if_due, outgrow_begin, outgrow_commit, outgrow_abort

#ifdef __OUTGROW__
  interface
    ! The variable needs the TARGET attribute, and must be contiguous.
    subroutine outgrow_persist(name, variable) bind(c, name='outgrow_fortran_persist')
      character(*), intent(in) :: name
      type(*), dimension(..), target :: variable
    end subroutine

    ! For c_f_pointer. The elements have the type of `mold`.
    type(c_ptr) function outgrow_allocate(name, mold, extents) bind(c, name='outgrow_fortran_allocate')
      import
      character(*), intent(in) :: name
      type(*), dimension(..), intent(in) :: mold
      integer(c_int), intent(in) :: extents(:)
    end function

    type(c_ptr) function outgrow_allocate_in_file(name, mold, extents) bind(c, name='outgrow_fortran_allocate_in_file')
      import
      character(*), intent(in) :: name
      type(*), dimension(..), intent(in) :: mold
      integer(c_int), intent(in) :: extents(:)
    end function

    subroutine outgrow_forget(name) bind(c, name='outgrow_fortran_forget')
      character(*), intent(in) :: name
    end subroutine

    logical(c_bool) function outgrow_first_run() bind(c)
      import
    end function

    subroutine outgrow_checkpoint() bind(c)
    end subroutine

    subroutine outgrow_checkpoint_if_due() bind(c)
    end subroutine

    subroutine outgrow_begin() bind(c)
    end subroutine

    integer(c_int) function outgrow_commit() bind(c)
      import
    end function

    integer(c_int) function outgrow_abort() bind(c)
      import
    end function
  end interface
#else
contains
  subroutine outgrow_persist(name, variable)
    character(*), intent(in) :: name
    type(*), dimension(..), target :: variable
  end subroutine

  type(c_ptr) function outgrow_allocate(name, mold, extents)
    character(*), intent(in) :: name
    class(*), intent(in) :: mold
    integer(c_int), intent(in) :: extents(:)
    integer(c_int8_t), pointer :: bytes(:)
    allocate (bytes(max(product(int(extents, c_int64_t)), 1_c_int64_t) * storage_size(mold) / 8), source=0_c_int8_t)
    outgrow_allocate = c_loc(bytes)
  end function

  type(c_ptr) function outgrow_allocate_in_file(name, mold, extents)
    character(*), intent(in) :: name
    class(*), intent(in) :: mold
    integer(c_int), intent(in) :: extents(:)
    outgrow_allocate_in_file = outgrow_allocate(name, mold, extents)
  end function

  subroutine outgrow_forget(name)
    character(*), intent(in) :: name
  end subroutine

  logical(c_bool) function outgrow_first_run()
    outgrow_first_run = .true.
  end function

  subroutine outgrow_checkpoint()
  end subroutine

  subroutine outgrow_checkpoint_if_due()
  end subroutine

  subroutine outgrow_begin()
  end subroutine

  integer(c_int) function outgrow_commit()
    outgrow_commit = 0
  end function

  integer(c_int) function outgrow_abort()
    outgrow_abort = -1
  end function
#endif
end module
