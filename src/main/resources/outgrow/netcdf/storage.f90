  ! How a variable is stored: chunks, compression, byte order, cache and fill value.

  integer(c_size_t), parameter :: megabyte = 1024 * 1024

  interface nf90_def_var_fill
    !each number
    module procedure def_fill_{suffix}
    !end each
  end interface

  interface nf90_inq_var_fill
    !each number
    module procedure inq_fill_{suffix}
    !end each
  end interface

contains

  integer(c_int) function nf90_def_var_chunking(ncid, varid, contiguous, chunksizes) result(status)
    integer(c_int), intent(in) :: ncid, varid, contiguous, chunksizes(:)
    integer(c_int) :: rank

    status = nc_inq_varndims(ncid, varid - 1, rank)
    if (status /= nf90_noerr) return
    if (contiguous == nf90_chunked .and. size(chunksizes) < rank) then
      status = nf90_einval
    else
      status = nc_def_var_chunking(ncid, varid - 1, contiguous, in_c_order(rank, chunksizes))
    end if
  end function

  integer(c_int) function nf90_inq_var_chunking(ncid, varid, contiguous, chunksizes) result(status)
    integer(c_int), intent(in) :: ncid, varid
    integer(c_int), intent(out) :: contiguous
    integer(c_int), intent(inout) :: chunksizes(:)
    integer(c_size_t), allocatable :: sizes(:)
    integer(c_int) :: rank

    status = nc_inq_varndims(ncid, varid - 1, rank)
    if (status /= nf90_noerr) return
    allocate (sizes(rank), source=0_c_size_t)
    status = nc_inq_var_chunking(ncid, varid - 1, contiguous, sizes)
    if (status == nf90_noerr) status = copy_list(int(sizes(rank:1:-1), c_int), chunksizes)
  end function

  integer(c_int) function nf90_def_var_deflate(ncid, varid, shuffle, deflate, deflate_level) result(status)
    integer(c_int), intent(in) :: ncid, varid, shuffle, deflate, deflate_level

    status = nc_def_var_deflate(ncid, varid - 1, shuffle, deflate, deflate_level)
  end function

  integer(c_int) function nf90_inq_var_deflate(ncid, varid, shuffle, deflate, deflate_level) result(status)
    integer(c_int), intent(in) :: ncid, varid
    integer(c_int), intent(out) :: shuffle, deflate, deflate_level

    status = nc_inq_var_deflate(ncid, varid - 1, shuffle, deflate, deflate_level)
  end function

  integer(c_int) function nf90_def_var_fletcher32(ncid, varid, fletcher32) result(status)
    integer(c_int), intent(in) :: ncid, varid, fletcher32

    status = nc_def_var_fletcher32(ncid, varid - 1, fletcher32)
  end function

  integer(c_int) function nf90_inq_var_fletcher32(ncid, varid, fletcher32) result(status)
    integer(c_int), intent(in) :: ncid, varid
    integer(c_int), intent(out) :: fletcher32

    status = nc_inq_var_fletcher32(ncid, varid - 1, fletcher32)
  end function

  integer(c_int) function nf90_def_var_endian(ncid, varid, endian) result(status)
    integer(c_int), intent(in) :: ncid, varid, endian

    status = nc_def_var_endian(ncid, varid - 1, endian)
  end function

  integer(c_int) function nf90_inq_var_endian(ncid, varid, endian) result(status)
    integer(c_int), intent(in) :: ncid, varid
    integer(c_int), intent(out) :: endian

    status = nc_inq_var_endian(ncid, varid - 1, endian)
  end function

  integer(c_int) function set_variable_cache(ncid, varid, megabytes, slots, percent) result(status)
    integer(c_int), intent(in) :: ncid, varid
    integer(c_int), intent(in), optional :: megabytes, slots, percent
    type(chunk_cache) :: cache

    status = nc_get_var_chunk_cache(ncid, varid - 1, cache%bytes, cache%slots, cache%preemption)
    if (status /= nf90_noerr) return
    if (size_or(megabytes, -1) >= 0) cache%bytes = megabytes * megabyte
    if (size_or(slots, -1) >= 0) cache%slots = slots
    if (size_or(percent, -1) >= 0) cache%preemption = percent / 100.0_c_float
    status = nc_set_var_chunk_cache(ncid, varid - 1, cache%bytes, cache%slots, cache%preemption)
  end function

  integer(c_int) function get_variable_cache(ncid, varid, megabytes, slots, percent) result(status)
    integer(c_int), intent(in) :: ncid, varid
    integer(c_int), intent(out), optional :: megabytes, slots, percent
    type(chunk_cache) :: cache

    status = nc_get_var_chunk_cache(ncid, varid - 1, cache%bytes, cache%slots, cache%preemption)
    if (present(megabytes)) megabytes = int(cache%bytes / megabyte, c_int)
    if (present(slots)) slots = int(cache%slots, c_int)
    if (present(percent)) percent = nint(100 * cache%preemption, c_int)
  end function

  ! C takes a fill value as the bytes of the variable's own type, whatever the caller has. Integers of every width
  ! start at the same byte, because the machine is little-endian.
  !each number
  integer(c_int) function def_fill_{suffix}(ncid, varid, no_fill, fill) result(status)
    integer(c_int), intent(in) :: ncid, varid, no_fill
    {type}, intent(in) :: fill
    integer(c_int64_t), target :: bytes
    integer(c_int) :: xtype

    status = inq_fixed_size_type(ncid, varid, xtype)
    if (status /= nf90_noerr) return
    select case (xtype)
    case (nf90_float); bytes = transfer(real(fill, c_float), 0_c_int32_t)
    case (nf90_double); bytes = transfer(real(fill, c_double), bytes)
    case default; bytes = int(fill, c_int64_t)
    end select
    status = nc_def_var_fill(ncid, varid - 1, no_fill, c_loc(bytes))
  end function

  integer(c_int) function inq_fill_{suffix}(ncid, varid, no_fill, fill) result(status)
    integer(c_int), intent(in) :: ncid, varid
    integer(c_int), intent(out) :: no_fill
    {type}, intent(inout) :: fill
    integer(c_int64_t), target :: bytes
    integer(c_int) :: xtype

    bytes = 0
    status = inq_fixed_size_type(ncid, varid, xtype)
    if (status == nf90_noerr) status = nc_inq_var_fill(ncid, varid - 1, no_fill, c_loc(bytes))
    if (status /= nf90_noerr) return
    select case (xtype)
    case (nf90_float); fill = transfer(bytes, 0.0_c_float)
    case (nf90_double); fill = transfer(bytes, 0.0_c_double)
    case (nf90_byte); fill = transfer(bytes, 0_c_int8_t)
    case (nf90_short); fill = transfer(bytes, 0_c_int16_t)
    case (nf90_int); fill = transfer(bytes, 0_c_int32_t)
    case default; fill = bytes
    end select
  end function

  !end each
  integer(c_int) function inq_fixed_size_type(ncid, varid, xtype) result(status)
    integer(c_int), intent(in) :: ncid, varid
    integer(c_int), intent(out) :: xtype

    status = nc_inq_vartype(ncid, varid - 1, xtype)
    if (status == nf90_noerr .and. xtype >= nf90_string) status = nf90_ebadtype
  end function
