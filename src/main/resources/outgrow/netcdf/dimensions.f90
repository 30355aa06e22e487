contains

  integer(c_int) function nf90_def_dim(ncid, name, len, dimid) result(status)
    integer(c_int), intent(in) :: ncid, len
    character(len=*), intent(in) :: name
    integer(c_int), intent(out) :: dimid

    status = nc_def_dim(ncid, c_string(name), int(len, c_size_t), dimid)
    dimid = merge(dimid + 1, -1, status == nf90_noerr)
  end function

  integer(c_int) function nf90_inq_dimid(ncid, name, dimid) result(status)
    integer(c_int), intent(in) :: ncid
    character(len=*), intent(in) :: name
    integer(c_int), intent(out) :: dimid

    status = nc_inq_dimid(ncid, c_string(name), dimid)
    dimid = merge(dimid + 1, -1, status == nf90_noerr)
  end function

  integer(c_int) function nf90_rename_dim(ncid, dimid, name) result(status)
    integer(c_int), intent(in) :: ncid, dimid
    character(len=*), intent(in) :: name

    status = nc_rename_dim(ncid, dimid - 1, c_string(name))
  end function

  integer(c_int) function nf90_inquire_dimension(ncid, dimid, name, len) result(status)
    integer(c_int), intent(in) :: ncid, dimid
    character(len=*), intent(out), optional :: name
    integer(c_int), intent(out), optional :: len
    character(len=name_capacity) :: buffer
    integer(c_size_t) :: length

    status = nc_inq_dim(ncid, dimid - 1, buffer, length)
    if (status /= nf90_noerr) return
    if (present(name)) call copy_string(buffer, name)
    if (present(len)) then
      len = int(length, c_int)
      if (len /= length) status = nf90_erange
    end if
  end function
