program errors
  use checks
  implicit none
  integer :: file, x, varid, n, ids(1), buffer_size = 8192

  call expect(nf90_strerror(nf90_open('absent.nc', nf90_nowrite, file)) == 'No such file or directory', 'errno')
  call gives(nf90_enopar, nf90_create('errors.nc', nf90_netcdf4, file, comm=0, info=0))
  call ok(nf90_create('errors.nc', nf90_64bit_offset, file, chunksize=buffer_size))
  call ok(nf90_def_dim(file, 'x', 2, x))
  call gives(nf90_enameinuse, nf90_def_dim(file, 'x', 2, n))
  call gives(nf90_ebaddim, nf90_def_var(file, 'v', nf90_byte, x + 1, varid))
  call gives(nf90_einval, nf90_def_var(file, 'v', nf90_byte, [x], varid, contiguous=.true., chunksizes=[1]))
  call gives(nf90_einval, nf90_def_var(file, 'v', nf90_byte, [x], varid, chunksizes=[1, 1]))
  call ok(nf90_def_var(file, 'v', nf90_short, [x, x], varid))
  call gives(nf90_enotnc4, nf90_def_var_deflate(file, varid, 0, 1, 1))
  call gives(nf90_eindefine, nf90_put_var(file, varid, 1))
  call ok(nf90_enddef(file))

  call gives(nf90_einvalcoords, nf90_put_var(file, varid, 1, start=[0, 1]))
  call gives(nf90_eedge, nf90_put_var(file, varid, [1, 2, 3]))
  call gives(nf90_estride, nf90_put_var(file, varid, [1], stride=[0]))
  call gives(nf90_erange, nf90_put_var(file, varid, 100000))
  call gives(nf90_echar, nf90_put_var(file, varid, 'a'))
  call gives(nf90_enotvar, nf90_get_var(file, varid + 1, n))
  call gives(nf90_enotvar, nf90_inq_varid(file, 'absent', n))
  call gives(nf90_einval, nf90_inquire_variable(file, varid, dimids=ids))
  n = 7
  call gives(nf90_enotatt, nf90_get_att(file, varid, 'absent', n))
  call expect(n == 7, 'a default to survive a missing attribute')
  call ok(nf90_inquire(file, unlimitedDimId=n))
  call expect(n == -1, 'no unlimited dimension')
  call ok(nf90_close(file))
  call gives(nf90_ebadid, nf90_close(file))

  call gives(nf90_eexist, nf90_create('errors.nc', nf90_noclobber, file))
  call ok(nf90_open('errors.nc', nf90_nowrite, file, chunksize=buffer_size))
  call gives(nf90_eperm, nf90_redef(file))
  call ok(nf90_abort(file))
end program
