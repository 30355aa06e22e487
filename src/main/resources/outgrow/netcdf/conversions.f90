  ! Between Fortran's conventions and C's. Besides these, ids count from 1 and dimensions come in the opposite order.

  integer(c_int), parameter :: bool = 4
  integer(c_int), parameter :: name_capacity = nf90_max_name + 1

contains

  pure function c_string(text)
    character(len=*), intent(in) :: text
    character(len=len_trim(text) + 1) :: c_string

    c_string = trim(text) // c_null_char
  end function

  pure subroutine copy_string(terminated, text)
    character(len=*), intent(in) :: terminated
    character(len=*), intent(out) :: text

    text = terminated(:index(terminated, c_null_char) - 1)
  end subroutine

  subroutine copy_string_at(address, text)
    type(c_ptr), intent(in) :: address
    character(len=*), intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    integer(c_int) :: i

    call c_f_pointer(address, letters, [strlen(address)])
    text = ''
    do i = 1, min(len(text), size(letters))
      text(i:i) = letters(i)
    end do
  end subroutine

  pure integer(c_size_t) function size_or(given, default)
    integer(c_int), intent(in), optional :: given
    integer(c_int), intent(in) :: default

    size_or = default
    if (present(given)) size_or = given
  end function

  pure logical(bool) function is_set(flag)
    logical(bool), intent(in), optional :: flag

    is_set = .false.
    if (present(flag)) is_set = flag
  end function

  ! Leaves the rest of a longer list as it is.
  integer(c_int) function copy_list(found, list) result(status)
    integer(c_int), intent(in) :: found(:)
    integer(c_int), intent(inout) :: list(:)

    status = merge(nf90_noerr, nf90_einval, size(found) <= size(list))
    if (status == nf90_noerr) list(:size(found)) = found
  end function

  ! One number for each dimension of a variable: the given one, or else the default, or else 1.
  pure function in_c_order(rank, given, defaults) result(list)
    integer(c_int), intent(in) :: rank
    integer(c_int), intent(in), optional :: given(:)
    integer(c_size_t), intent(in), optional :: defaults(:)
    integer(c_size_t) :: list(rank)
    integer(c_int) :: i

    list = 1
    if (present(defaults)) forall (i=1:min(rank, size(defaults))) list(rank + 1 - i) = defaults(i)
    if (present(given)) forall (i=1:min(rank, size(given))) list(rank + 1 - i) = given(i)
  end function
