  type :: chunk_cache
    integer(c_size_t) :: bytes = 0, slots = 0
    real(c_float) :: preemption = 0
  end type

contains

  character(len=80) function nf90_inq_libvers() result(version)
    call copy_string_at(nc_inq_libvers(), version)
  end function

  character(len=80) function nf90_strerror(ncerr) result(message)
    integer(c_int), intent(in) :: ncerr

    call copy_string_at(nc_strerror(ncerr), message)
  end function

  integer(c_int) function nf90_create(path, cmode, ncid, initialsize, chunksize, cache_size, cache_nelems, &
                                      cache_preemption, comm, info) result(status)
    character(len=*), intent(in) :: path
    integer(c_int), intent(in) :: cmode
    integer(c_int), intent(out) :: ncid
    integer(c_int), intent(in), optional :: initialsize, cache_size, cache_nelems, cache_preemption, comm, info
    integer(c_int), intent(inout), optional :: chunksize
    integer(c_size_t) :: buffer_size
    type(chunk_cache), allocatable :: usual
    real(c_float), allocatable :: fraction

    status = nf90_enopar
    if (present(comm) .or. present(info)) return
    if (present(cache_preemption)) fraction = cache_preemption / 100.0_c_float
    status = override_cache(usual, cache_size, cache_nelems, fraction)
    if (status /= nf90_noerr) return
    if (present(initialsize) .or. present(chunksize)) then
      buffer_size = size_or(chunksize, nf90_sizehint_default)
      status = nc__create(c_string(path), cmode, size_or(initialsize, 0), buffer_size, ncid)
      if (present(chunksize)) chunksize = int(buffer_size, c_int)
    else
      status = nc_create(c_string(path), cmode, ncid)
    end if
    call restore_cache(usual)
  end function

  integer(c_int) function nf90_open(path, mode, ncid, chunksize, cache_size, cache_nelems, cache_preemption, &
                                    comm, info) result(status)
    character(len=*), intent(in) :: path
    integer(c_int), intent(in) :: mode
    integer(c_int), intent(out) :: ncid
    integer(c_int), intent(inout), optional :: chunksize
    integer(c_int), intent(in), optional :: cache_size, cache_nelems, comm, info
    real(c_float), intent(in), optional :: cache_preemption
    integer(c_size_t) :: buffer_size
    type(chunk_cache), allocatable :: usual

    status = nf90_enopar
    if (present(comm) .or. present(info)) return
    status = override_cache(usual, cache_size, cache_nelems, cache_preemption)
    if (status /= nf90_noerr) return
    if (present(chunksize)) then
      buffer_size = chunksize
      status = nc__open(c_string(path), mode, buffer_size, ncid)
      chunksize = int(buffer_size, c_int)
    else
      status = nc_open(c_string(path), mode, ncid)
    end if
    call restore_cache(usual)
  end function

  ! C has one setting for all files that are opened later, so it is changed only while one is being opened.
  integer(c_int) function override_cache(usual, bytes, slots, preemption) result(status)
    type(chunk_cache), allocatable, intent(out) :: usual
    integer(c_int), intent(in), optional :: bytes, slots
    real(c_float), intent(in), optional :: preemption
    type(chunk_cache) :: wanted

    status = nf90_noerr
    if (.not. (present(bytes) .or. present(slots) .or. present(preemption))) return
    status = nc_get_chunk_cache(wanted%bytes, wanted%slots, wanted%preemption)
    if (status /= nf90_noerr) return
    usual = wanted
    if (present(bytes)) wanted%bytes = bytes
    if (present(slots)) wanted%slots = slots
    if (present(preemption)) wanted%preemption = preemption
    status = nc_set_chunk_cache(wanted%bytes, wanted%slots, wanted%preemption)
  end function

  subroutine restore_cache(usual)
    type(chunk_cache), intent(in), optional :: usual
    integer(c_int) :: ignored

    if (present(usual)) ignored = nc_set_chunk_cache(usual%bytes, usual%slots, usual%preemption)
  end subroutine

  integer(c_int) function nf90_enddef(ncid, h_minfree, v_align, v_minfree, r_align) result(status)
    integer(c_int), intent(in) :: ncid
    integer(c_int), intent(in), optional :: h_minfree, v_align, v_minfree, r_align

    if (present(h_minfree) .or. present(v_align) .or. present(v_minfree) .or. present(r_align)) then
      status = nc__enddef(ncid, size_or(h_minfree, 0), size_or(v_align, 4), size_or(v_minfree, 0), size_or(r_align, 4))
    else
      status = nc_enddef(ncid)
    end if
  end function

  integer(c_int) function nf90_redef(ncid) result(status)
    integer(c_int), intent(in) :: ncid

    status = nc_redef(ncid)
  end function

  integer(c_int) function nf90_sync(ncid) result(status)
    integer(c_int), intent(in) :: ncid

    status = nc_sync(ncid)
  end function

  integer(c_int) function nf90_abort(ncid) result(status)
    integer(c_int), intent(in) :: ncid

    status = nc_abort(ncid)
  end function

  integer(c_int) function nf90_close(ncid) result(status)
    integer(c_int), intent(in) :: ncid

    status = nc_close(ncid)
  end function

  integer(c_int) function nf90_set_fill(ncid, fillmode, old_mode) result(status)
    integer(c_int), intent(in) :: ncid, fillmode
    integer(c_int), intent(out) :: old_mode

    status = nc_set_fill(ncid, fillmode, old_mode)
  end function

  integer(c_int) function nf90_inquire(ncid, nDimensions, nVariables, nAttributes, unlimitedDimId, formatNum) &
      result(status)
    integer(c_int), intent(in) :: ncid
    integer(c_int), intent(out), optional :: nDimensions, nVariables, nAttributes, unlimitedDimId, formatNum

    status = nc_inq(ncid, nDimensions, nVariables, nAttributes, unlimitedDimId)
    if (status /= nf90_noerr) return
    if (present(unlimitedDimId)) then
      ! "None" is -1 in both languages.
      if (unlimitedDimId >= 0) unlimitedDimId = unlimitedDimId + 1
    end if
    if (present(formatNum)) status = nc_inq_format(ncid, formatNum)
  end function

  integer(c_int) function nf90_inq_format(ncid, format_type) result(status)
    integer(c_int), intent(in) :: ncid
    integer(c_int), intent(out) :: format_type

    status = nc_inq_format(ncid, format_type)
  end function

  integer(c_int) function nf90_inq_path(ncid, pathlen, path) result(status)
    integer(c_int), intent(in) :: ncid
    integer(c_int), intent(out) :: pathlen
    character(len=*), intent(out) :: path
    integer(c_size_t) :: length
    character(len=:), allocatable :: buffer

    status = nc_inq_path(ncid, length)
    if (status /= nf90_noerr) return
    allocate (character(len=length + 1) :: buffer)
    status = nc_inq_path(ncid, length, buffer)
    pathlen = int(length, c_int)
    path = buffer(:length)
  end function
