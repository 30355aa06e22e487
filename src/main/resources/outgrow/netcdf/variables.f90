  interface nf90_def_var
    module procedure def_scalar, def_vector, def_array
  end interface

contains

  integer(c_int) function def_scalar(ncid, name, xtype, varid) result(status)
    integer(c_int), intent(in) :: ncid, xtype
    character(len=*), intent(in) :: name
    integer(c_int), intent(out) :: varid

    status = def_array(ncid, name, xtype, [integer(c_int) ::], varid)
  end function

  integer(c_int) function def_vector(ncid, name, xtype, dimids, varid, contiguous, chunksizes, deflate_level, shuffle, &
                                     fletcher32, endianness, cache_size, cache_nelems, cache_preemption) result(status)
    integer(c_int), intent(in) :: ncid, xtype, dimids
    character(len=*), intent(in) :: name
    integer(c_int), intent(out) :: varid
    logical(bool), intent(in), optional :: contiguous, shuffle, fletcher32
    integer(c_int), intent(in), optional :: chunksizes, deflate_level, endianness
    integer(c_int), intent(in), optional :: cache_size, cache_nelems, cache_preemption
    integer(c_int), allocatable :: sizes(:) ! Counts as absent while it is not allocated.

    if (present(chunksizes)) sizes = [chunksizes]
    status = def_array(ncid, name, xtype, [dimids], varid, contiguous, sizes, deflate_level, shuffle, &
                       fletcher32, endianness, cache_size, cache_nelems, cache_preemption)
  end function

  integer(c_int) function def_array(ncid, name, xtype, dimids, varid, contiguous, chunksizes, deflate_level, shuffle, &
                                    fletcher32, endianness, cache_size, cache_nelems, cache_preemption) result(status)
    integer(c_int), intent(in) :: ncid, xtype, dimids(:)
    character(len=*), intent(in) :: name
    integer(c_int), intent(out) :: varid
    logical(bool), intent(in), optional :: contiguous, shuffle, fletcher32
    integer(c_int), intent(in), optional :: chunksizes(:), deflate_level, endianness
    integer(c_int), intent(in), optional :: cache_size, cache_nelems, cache_preemption

    ! Refused before the variable exists, so that the program can try again with other options.
    status = nf90_einval
    if (present(contiguous)) then
      if (contiguous .eqv. present(chunksizes)) return
    end if
    if (present(chunksizes)) then
      if (size(chunksizes) /= size(dimids)) return
    end if

    status = nc_def_var(ncid, c_string(name), xtype, size(dimids), dimids(size(dimids):1:-1) - 1, varid)
    varid = merge(varid + 1, -1, status == nf90_noerr)

    if (status == nf90_noerr .and. is_set(contiguous)) &
      status = nf90_def_var_chunking(ncid, varid, nf90_contiguous, [integer(c_int) ::])
    if (status == nf90_noerr .and. present(chunksizes)) &
      status = nf90_def_var_chunking(ncid, varid, nf90_chunked, chunksizes)
    if (status == nf90_noerr .and. size_or(deflate_level, 0) > 0) &
      status = nf90_def_var_deflate(ncid, varid, merge(nf90_shuffle, nf90_noshuffle, is_set(shuffle)), 1, deflate_level)
    if (status == nf90_noerr .and. is_set(fletcher32)) &
      status = nf90_def_var_fletcher32(ncid, varid, nf90_fletcher32)
    if (status == nf90_noerr .and. present(endianness)) &
      status = nf90_def_var_endian(ncid, varid, endianness)
    if (status == nf90_noerr .and. (present(cache_size) .or. present(cache_nelems) .or. present(cache_preemption))) &
      status = set_variable_cache(ncid, varid, cache_size, cache_nelems, cache_preemption)
  end function

  integer(c_int) function nf90_inq_varid(ncid, name, varid) result(status)
    integer(c_int), intent(in) :: ncid
    character(len=*), intent(in) :: name
    integer(c_int), intent(out) :: varid
    integer(c_int) :: found

    status = nc_inq_varid(ncid, c_string(name), found)
    if (status == nf90_noerr) varid = found + 1
  end function

  integer(c_int) function nf90_rename_var(ncid, varid, newname) result(status)
    integer(c_int), intent(in) :: ncid, varid
    character(len=*), intent(in) :: newname

    status = nc_rename_var(ncid, varid - 1, c_string(newname))
  end function

  integer(c_int) function nf90_inquire_variable(ncid, varid, name, xtype, ndims, dimids, nAtts, contiguous, &
                                                chunksizes, deflate_level, shuffle, fletcher32, endianness, &
                                                cache_size, cache_nelems, cache_preemption) result(status)
    integer(c_int), intent(in) :: ncid, varid
    character(len=*), intent(out), optional :: name
    integer(c_int), intent(out), optional :: xtype, ndims, nAtts, deflate_level, endianness
    integer(c_int), intent(out), optional :: cache_size, cache_nelems, cache_preemption
    integer(c_int), intent(inout), optional :: dimids(:), chunksizes(:)
    logical(bool), intent(out), optional :: contiguous, shuffle, fletcher32
    character(len=name_capacity) :: buffer
    integer(c_int) :: rank, found(nf90_max_var_dims), storage, shuffled, deflated, level, checksum

    status = nc_inq_var(ncid, varid - 1, buffer, xtype, rank, found, nAtts)
    if (status /= nf90_noerr) return
    if (present(name)) call copy_string(buffer, name)
    if (present(ndims)) ndims = rank
    if (present(dimids)) status = copy_list(found(rank:1:-1) + 1, dimids)

    if (status == nf90_noerr .and. present(contiguous)) then
      status = nc_inq_var_chunking(ncid, varid - 1, storage)
      contiguous = storage /= nf90_chunked
    end if
    if (status == nf90_noerr .and. present(chunksizes)) status = nf90_inq_var_chunking(ncid, varid, storage, chunksizes)
    if (status == nf90_noerr .and. (present(deflate_level) .or. present(shuffle))) then
      status = nf90_inq_var_deflate(ncid, varid, shuffled, deflated, level)
      if (present(deflate_level)) deflate_level = merge(level, 0, deflated /= 0)
      if (present(shuffle)) shuffle = shuffled /= nf90_noshuffle
    end if
    if (status == nf90_noerr .and. present(fletcher32)) then
      status = nf90_inq_var_fletcher32(ncid, varid, checksum)
      fletcher32 = checksum /= nf90_nochecksum
    end if
    if (status == nf90_noerr .and. present(endianness)) status = nf90_inq_var_endian(ncid, varid, endianness)
    if (status == nf90_noerr .and. (present(cache_size) .or. present(cache_nelems) .or. present(cache_preemption))) &
      status = get_variable_cache(ncid, varid, cache_size, cache_nelems, cache_preemption)
  end function
