  ! The values are assumed-rank and contiguous: one procedure serves every rank, and the caller makes a copy only of a
  ! section with gaps.

  ! The part of a variable that one call reads or writes, in C's terms.
  type :: hyperslab
    integer(c_size_t), allocatable :: start(:), count(:)
    integer(c_ptrdiff_t), allocatable :: stride(:), map(:)
  end type

  interface nf90_put_var
    !each type
    module procedure put_var_{suffix}
    !end each
  end interface

  interface nf90_get_var
    !each type
    module procedure get_var_{suffix}
    !end each
  end interface

  interface extents_of
    !each type
    module procedure extents_of_{suffix}
    !end each
  end interface

contains

  !each type
  integer(c_int) function put_var_{suffix}(ncid, varid, values, start, count, stride, map) result(status)
    integer(c_int), intent(in) :: ncid, varid
    {type}, intent(in), contiguous, target :: values(..)
    integer(c_int), intent(in), optional :: start(:), count(:), stride(:), map(:)
    type(hyperslab) :: slab

    status = select_slab(ncid, varid, extents_of(values), start, count, stride, map, slab)
    if (status /= nf90_noerr) return
    if (present(map)) then
      status = nc_put_varm_{suffix}(ncid, varid - 1, slab%start, slab%count, slab%stride, slab%map, c_loc(values))
    else if (present(stride)) then
      status = nc_put_vars_{suffix}(ncid, varid - 1, slab%start, slab%count, slab%stride, c_loc(values))
    else
      status = nc_put_vara_{suffix}(ncid, varid - 1, slab%start, slab%count, c_loc(values))
    end if
  end function

  integer(c_int) function get_var_{suffix}(ncid, varid, values, start, count, stride, map) result(status)
    integer(c_int), intent(in) :: ncid, varid
    {type}, intent(inout), contiguous, target :: values(..) ! What lies beyond count is kept.
    integer(c_int), intent(in), optional :: start(:), count(:), stride(:), map(:)
    type(hyperslab) :: slab

    status = select_slab(ncid, varid, extents_of(values), start, count, stride, map, slab)
    if (status /= nf90_noerr) return
    if ({xtype} == nf90_char .and. rank(values) == 0) call fill_with_blanks(c_loc(values), storage_size(values) / 8)
    if (present(map)) then
      status = nc_get_varm_{suffix}(ncid, varid - 1, slab%start, slab%count, slab%stride, slab%map, c_loc(values))
    else if (present(stride)) then
      status = nc_get_vars_{suffix}(ncid, varid - 1, slab%start, slab%count, slab%stride, c_loc(values))
    else
      status = nc_get_vara_{suffix}(ncid, varid - 1, slab%start, slab%count, c_loc(values))
    end if
  end function

  !end each
  !each number
  pure function extents_of_{suffix}(values) result(extents)
    {type}, intent(in) :: values(..)
    integer(c_size_t) :: extents(rank(values))

    extents = shape(values, c_size_t)
  end function

  !end each
  ! In a file, the letters of a string are a dimension like any other.
  pure function extents_of_text(values) result(extents)
    character(len=*), intent(in) :: values(..)
    integer(c_size_t) :: extents(1 + rank(values))

    extents(1) = len(values, c_size_t)
    extents(2:) = shape(values, c_size_t)
  end function

  subroutine fill_with_blanks(address, length)
    type(c_ptr), intent(in) :: address
    integer(c_int), intent(in) :: length
    character(kind=c_char), pointer :: letters(:)

    call c_f_pointer(address, letters, [length])
    letters = ' '
  end subroutine

  ! By default the whole array goes to the variable's first corner, with one element in each further dimension.
  integer(c_int) function select_slab(ncid, varid, extents, start, count, stride, map, slab) result(status)
    integer(c_int), intent(in) :: ncid, varid
    integer(c_size_t), intent(in) :: extents(:)
    integer(c_int), intent(in), optional :: start(:), count(:), stride(:), map(:)
    type(hyperslab), intent(out) :: slab
    integer(c_int) :: rank, i

    status = nc_inq_varndims(ncid, varid - 1, rank)
    if (status /= nf90_noerr) return
    slab%start = in_c_order(rank, start) - 1
    slab%count = in_c_order(rank, count, extents)
    slab%stride = in_c_order(rank, stride)
    if (present(map)) slab%map = in_c_order(rank, map, [(product(extents(:i - 1)), i=1, size(extents))])
  end function
