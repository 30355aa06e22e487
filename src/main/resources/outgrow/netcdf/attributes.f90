  interface nf90_put_att
    module procedure put_att_text
    !each number
    module procedure put_att_{suffix}, put_att_one_{suffix}
    !end each
  end interface

  interface nf90_get_att
    module procedure get_att_text
    !each number
    module procedure get_att_{suffix}, get_att_one_{suffix}
    !end each
  end interface

contains

  integer(c_int) function put_att_text(ncid, varid, name, values) result(status)
    integer(c_int), intent(in) :: ncid, varid
    character(len=*), intent(in) :: name, values

    status = nc_put_att_text(ncid, varid - 1, c_string(name), len_trim(values, c_size_t), values)
  end function

  ! C writes the whole attribute, so it is read into a buffer in case the caller's variable is shorter.
  integer(c_int) function get_att_text(ncid, varid, name, values) result(status)
    integer(c_int), intent(in) :: ncid, varid
    character(len=*), intent(in) :: name
    character(len=*), intent(out) :: values
    character(len=:), allocatable :: whole
    integer(c_size_t) :: length

    values = ''
    status = nc_inq_att(ncid, varid - 1, c_string(name), length=length)
    if (status /= nf90_noerr) return
    allocate (character(len=length) :: whole)
    status = nc_get_att_text(ncid, varid - 1, c_string(name), whole)
    if (status == nf90_noerr) values = whole
  end function

  !each number
  integer(c_int) function put_att_{suffix}(ncid, varid, name, values) result(status)
    integer(c_int), intent(in) :: ncid, varid
    character(len=*), intent(in) :: name
    {type}, intent(in), contiguous, target :: values(:)

    status = nc_put_att_{suffix}(ncid, varid - 1, c_string(name), {xtype}, size(values, kind=c_size_t), c_loc(values))
  end function

  integer(c_int) function put_att_one_{suffix}(ncid, varid, name, values) result(status)
    integer(c_int), intent(in) :: ncid, varid
    character(len=*), intent(in) :: name
    {type}, intent(in) :: values

    status = put_att_{suffix}(ncid, varid, name, [values])
  end function

  integer(c_int) function get_att_{suffix}(ncid, varid, name, values) result(status)
    integer(c_int), intent(in) :: ncid, varid
    character(len=*), intent(in) :: name
    {type}, intent(inout) :: values(:)
    {type}, allocatable, target :: whole(:)
    integer(c_size_t) :: length

    status = nc_inq_att(ncid, varid - 1, c_string(name), length=length)
    if (status /= nf90_noerr) return
    allocate (whole(length))
    status = nc_get_att_{suffix}(ncid, varid - 1, c_string(name), c_loc(whole))
    length = min(length, size(values, kind=c_size_t))
    if (status == nf90_noerr .or. status == nf90_erange) values(:length) = whole(:length)
  end function

  integer(c_int) function get_att_one_{suffix}(ncid, varid, name, values) result(status)
    integer(c_int), intent(in) :: ncid, varid
    character(len=*), intent(in) :: name
    {type}, intent(inout) :: values
    {type} :: first(1)

    first = values
    status = get_att_{suffix}(ncid, varid, name, first)
    values = first(1)
  end function

  !end each
  integer(c_int) function nf90_inquire_attribute(ncid, varid, name, xtype, len, attnum) result(status)
    integer(c_int), intent(in) :: ncid, varid
    character(len=*), intent(in) :: name
    integer(c_int), intent(out), optional :: xtype, len, attnum
    integer(c_size_t) :: length

    status = nc_inq_att(ncid, varid - 1, c_string(name), xtype, length)
    if (status /= nf90_noerr) return
    if (present(len)) len = int(length, c_int)
    if (present(attnum)) then
      status = nc_inq_attid(ncid, varid - 1, c_string(name), attnum)
      attnum = attnum + 1
    end if
  end function

  integer(c_int) function nf90_inq_attname(ncid, varid, attnum, name) result(status)
    integer(c_int), intent(in) :: ncid, varid, attnum
    character(len=*), intent(out) :: name
    character(len=name_capacity) :: buffer

    status = nc_inq_attname(ncid, varid - 1, attnum - 1, buffer)
    if (status == nf90_noerr) call copy_string(buffer, name)
  end function

  integer(c_int) function nf90_copy_att(ncid_in, varid_in, name, ncid_out, varid_out) result(status)
    integer(c_int), intent(in) :: ncid_in, varid_in, ncid_out, varid_out
    character(len=*), intent(in) :: name

    status = nc_copy_att(ncid_in, varid_in - 1, c_string(name), ncid_out, varid_out - 1)
  end function

  integer(c_int) function nf90_rename_att(ncid, varid, curname, newname) result(status)
    integer(c_int), intent(in) :: ncid, varid
    character(len=*), intent(in) :: curname, newname

    status = nc_rename_att(ncid, varid - 1, c_string(curname), c_string(newname))
  end function

  integer(c_int) function nf90_del_att(ncid, varid, name) result(status)
    integer(c_int), intent(in) :: ncid, varid
    character(len=*), intent(in) :: name

    status = nc_del_att(ncid, varid - 1, c_string(name))
  end function
