contains

  integer(c_int) function nf90_def_grp(parent_ncid, name, new_ncid) result(status)
    integer(c_int), intent(in) :: parent_ncid
    character(len=*), intent(in) :: name
    integer(c_int), intent(out) :: new_ncid

    status = nc_def_grp(parent_ncid, c_string(name), new_ncid)
  end function

  integer(c_int) function nf90_rename_grp(grpid, name) result(status)
    integer(c_int), intent(in) :: grpid
    character(len=*), intent(in) :: name

    status = nc_rename_grp(grpid, c_string(name))
  end function

  integer(c_int) function nf90_inq_ncid(ncid, name, grp_ncid) result(status)
    integer(c_int), intent(in) :: ncid
    character(len=*), intent(in) :: name
    integer(c_int), intent(out) :: grp_ncid

    status = nc_inq_grp_ncid(ncid, c_string(name), grp_ncid)
  end function

  integer(c_int) function nf90_inq_grp_ncid(ncid, name, grpid) result(status)
    integer(c_int), intent(in) :: ncid
    character(len=*), intent(in) :: name
    integer(c_int), intent(out) :: grpid

    status = nc_inq_grp_ncid(ncid, c_string(name), grpid)
  end function

  integer(c_int) function nf90_inq_grp_full_ncid(ncid, full_name, grpid) result(status)
    integer(c_int), intent(in) :: ncid
    character(len=*), intent(in) :: full_name
    integer(c_int), intent(out) :: grpid

    status = nc_inq_grp_full_ncid(ncid, c_string(full_name), grpid)
  end function

  integer(c_int) function nf90_inq_grp_parent(ncid, parent_ncid) result(status)
    integer(c_int), intent(in) :: ncid
    integer(c_int), intent(out) :: parent_ncid

    status = nc_inq_grp_parent(ncid, parent_ncid)
  end function

  integer(c_int) function nf90_inq_grpname(ncid, name) result(status)
    integer(c_int), intent(in) :: ncid
    character(len=*), intent(out) :: name
    character(len=name_capacity) :: buffer

    status = nc_inq_grpname(ncid, buffer)
    if (status == nf90_noerr) call copy_string(buffer, name)
  end function

  integer(c_int) function nf90_inq_grpname_len(ncid, len) result(status)
    integer(c_int), intent(in) :: ncid
    integer(c_int), intent(out) :: len
    integer(c_size_t) :: length

    status = nc_inq_grpname_full(ncid, length)
    if (status == nf90_noerr) len = int(length, c_int)
  end function

  integer(c_int) function nf90_inq_grpname_full(ncid, len, name) result(status)
    integer(c_int), intent(in) :: ncid
    integer(c_int), intent(out) :: len
    character(len=*), intent(out) :: name
    character(len=:), allocatable :: buffer

    status = nf90_inq_grpname_len(ncid, len)
    if (status /= nf90_noerr) return
    allocate (character(len=len + 1) :: buffer)
    status = nc_inq_grpname_full(ncid, path=buffer)
    name = buffer(:len)
  end function

  integer(c_int) function nf90_inq_grps(ncid, numgrps, ncids) result(status)
    integer(c_int), intent(in) :: ncid
    integer(c_int), intent(out) :: numgrps
    integer(c_int), intent(inout) :: ncids(:)
    integer(c_int), allocatable :: found(:)

    status = nc_inq_grps(ncid, numgrps)
    if (status /= nf90_noerr) return
    allocate (found(numgrps))
    status = nc_inq_grps(ncid, numgrps, found)
    if (status == nf90_noerr) status = copy_list(found, ncids)
  end function

  integer(c_int) function nf90_inq_varids(ncid, nvars, varids) result(status)
    integer(c_int), intent(in) :: ncid
    integer(c_int), intent(out) :: nvars
    integer(c_int), intent(inout) :: varids(:)
    integer(c_int), allocatable :: found(:)

    status = nc_inq_varids(ncid, nvars)
    if (status /= nf90_noerr) return
    allocate (found(nvars))
    status = nc_inq_varids(ncid, nvars, found)
    if (status == nf90_noerr) status = copy_list(found + 1, varids)
  end function

  integer(c_int) function nf90_inq_dimids(ncid, ndims, dimids, include_parents) result(status)
    integer(c_int), intent(in) :: ncid, include_parents
    integer(c_int), intent(out) :: ndims
    integer(c_int), intent(inout) :: dimids(:)
    integer(c_int), allocatable :: found(:)

    status = nc_inq_dimids(ncid, ndims, include_parents=include_parents)
    if (status /= nf90_noerr) return
    allocate (found(ndims))
    status = nc_inq_dimids(ncid, ndims, found, include_parents)
    if (status == nf90_noerr) status = copy_list(found + 1, dimids)
  end function
