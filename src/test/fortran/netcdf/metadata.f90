! Defines a file, opens it again, and asks about everything in it.
program metadata
  use checks
  implicit none
  integer :: file, x, time, field, axis, n, ids(4)
  character(len=20) :: name

  call define
  call ok(nf90_open('metadata.nc', nf90_nowrite, file, cache_size=1000000, cache_preemption=0.5_4))
  call inquire_file
  call inquire_variables
  call inquire_attributes
  call inquire_groups
  call ok(nf90_close(file))

contains

  subroutine define
    integer :: group, old_mode

    call ok(nf90_create(path='metadata.nc', cmode=ior(nf90_clobber, nf90_netcdf4), ncid=file))
    call ok(nf90_set_fill(file, nf90_fill, old_mode))
    call ok(nf90_def_dim(file, 'lon  ', 6, x))
    call ok(nf90_def_dim(file, 'time', nf90_unlimited, time))
    call ok(nf90_def_var(file, 'h', nf90_float, [x, time], field, chunksizes=[3, 1], deflate_level=4, shuffle=.true., &
                         fletcher32=.true., endianness=nf90_endian_big, cache_size=2))
    call ok(nf90_def_var_fill(file, field, 0, -999))
    call ok(nf90_def_var(file, 'axis', nf90_short, x, axis, contiguous=.true.))
    call ok(nf90_put_att(file, field, 'units', 'm   '))
    call ok(nf90_put_att(file, field, 'range', [-1.5_8, 1.5_8]))
    call ok(nf90_put_att(file, field, 'mistake', 1_8))
    call ok(nf90_put_att(file, nf90_global, 'version', 3_2))
    call ok(nf90_put_att(file, nf90_global, 'empty', ''))
    call ok(nf90_enddef(file, h_minfree=100))
    call ok(nf90_redef(file))
    call ok(nf90_del_att(file, field, 'mistake'))
    call ok(nf90_copy_att(file, field, 'units', file, axis))
    call ok(nf90_rename_att(file, axis, 'units', 'unit'))
    call ok(nf90_rename_dim(file, x, 'x'))
    call ok(nf90_rename_var(file, field, 'height'))
    call ok(nf90_def_grp(file, 'sea', group))
    call ok(nf90_rename_grp(group, 'ocean'))
    call ok(nf90_def_var(group, 'depth', nf90_int, x, n, chunksizes=2))
    call ok(nf90_enddef(file))
    call ok(nf90_sync(file))
    call ok(nf90_close(file))
  end subroutine

  subroutine inquire_file
    call ok(nf90_inquire(file, ids(1), ids(2), ids(3), unlimitedDimId=ids(4), formatNum=n))
    call expect(all(ids == [2, 2, 2, time]) .and. n == nf90_format_netcdf4, 'the counts')
    call ok(nf90_inq_path(file, n, name))
    call expect(name == 'metadata.nc' .and. n == 11, 'the path')
    call ok(nf90_inq_dimid(file, 'x', dimid=ids(1)))
    call ok(nf90_inquire_dimension(file, ids(1), name, len=n))
    call expect(ids(1) == 1 .and. name == 'x' .and. n == 6, 'the dimension')
    call expect(index(nf90_inq_libvers(), '4.') == 1, 'a version')
  end subroutine

  subroutine inquire_variables
    integer :: xtype, chunks(2), level, endianness
    logical :: contiguous, shuffle, checksum
    real(8) :: fill

    call ok(nf90_inq_varid(file, 'height', n))
    call expect(n == 1, 'ids to count from 1')
    call ok(nf90_inquire_variable(file, field, name, xtype, n, ids, contiguous=contiguous, chunksizes=chunks, &
                                  deflate_level=level, shuffle=shuffle, fletcher32=checksum, endianness=endianness))
    call expect(name == 'height' .and. xtype == nf90_float .and. n == 2 .and. all(ids(:2) == [x, time]), 'the shape')
    call expect(.not. contiguous .and. all(chunks == [3, 1]) .and. endianness == nf90_endian_big, 'the layout')
    call expect(level == 4 .and. shuffle .and. checksum, 'the filters')
    call ok(nf90_inq_var_fill(file, field, n, fill))
    call expect(n == 0 .and. fill == -999, 'the fill value')
    call ok(nf90_inq_var_fill(file, axis, n, fill))
    call expect(fill == nf90_fill_short, 'the default fill value')
  end subroutine

  subroutine inquire_attributes
    real :: range(3) = 0, first
    character(len=0) :: no_room

    call ok(nf90_inquire_attribute(file, field, 'range', xtype=ids(1), len=ids(2), attnum=n))
    call ok(nf90_inq_attname(file, field, n, name))
    call expect(all(ids(:2) == [nf90_double, 2]) .and. n == 3 .and. name == 'range', 'the attribute')
    call ok(nf90_get_att(file, field, 'range', range))
    call ok(nf90_get_att(file, field, 'range', first))
    call ok(nf90_get_att(file, field, 'units', name))
    call ok(nf90_get_att(file, field, 'units', no_room))
    call expect(all(range == [-1.5, 1.5, 0.0]) .and. first == -1.5 .and. name == 'm', 'its values')
  end subroutine

  subroutine inquire_groups
    integer :: group

    call ok(nf90_inq_ncid(file, 'ocean', group))
    call ok(nf90_inq_grps(file, n, ids))
    call ok(nf90_inq_grp_full_ncid(file, '/ocean', ids(2)))
    call ok(nf90_inq_grp_parent(group, ids(3)))
    call ok(nf90_inq_grpname(group, name))
    call expect(n == 1 .and. all(ids(:3) == [group, group, file]) .and. name == 'ocean', 'the group')
    call ok(nf90_inq_grpname_full(group, n, name))
    call expect(n == 6 .and. name == '/ocean', 'its path')
    call ok(nf90_inq_varids(group, n, ids))
    call expect(n == 1 .and. ids(1) == 1, 'its variables')
    call ok(nf90_inq_dimids(group, n, ids, 1))
    call expect(n == 2 .and. all(ids(:2) == [x, time]), 'its dimensions')
  end subroutine
end program
