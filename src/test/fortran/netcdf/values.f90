! Every kind, ranks 0 to 7, and each way of selecting a part of a variable.
program values
  use checks
  use typesizes
  implicit none
  integer :: file, x, y, time, letters, i

  call ok(nf90_create('values.nc   ', nf90_netcdf4, file))
  call ok(nf90_def_dim(file, 'x', 3, x))
  call ok(nf90_def_dim(file, 'y', 2, y))
  call ok(nf90_def_dim(file, 'time', nf90_unlimited, time))
  call ok(nf90_def_dim(file, 'letters', 4, letters))
  call kinds
  call ranks
  call selections
  call sections
  call text
  call ok(nf90_close(file))

contains

  integer function define(name, xtype, dimids) result(varid)
    character(len=*), intent(in) :: name
    integer, intent(in) :: xtype, dimids(:)

    call ok(nf90_def_var(file, name, xtype, dimids, varid))
  end function

  subroutine kinds
    integer(OneByteInt) :: i1(2) = [-128, 127], j1(2)
    integer(TwoByteInt) :: i2(2) = [-300, 300], j2(2)
    integer(FourByteInt) :: i4(2) = [-70000, 70000], j4(2)
    integer(EightByteInt) :: i8(2) = [-1_8, 2_8**53 + 1], j8(2)
    real(FourByteReal) :: r4(2) = [0.5, 1.5], s4(2)
    real(EightByteReal) :: r8(2) = [0.1_8, 1e300_8], s8(2)

    call ok(nf90_put_var(file, define('i1', nf90_byte, [y]), i1))
    call ok(nf90_put_var(file, define('i2', nf90_short, [y]), i2))
    call ok(nf90_put_var(file, define('i4', nf90_int, [y]), i4))
    call ok(nf90_put_var(file, define('i8', nf90_int64, [y]), i8))
    call ok(nf90_put_var(file, define('r4', nf90_float, [y]), r4))
    call ok(nf90_put_var(file, define('r8', nf90_double, [y]), r8))
    call ok(nf90_get_var(file, 1, j1))
    call ok(nf90_get_var(file, 2, j2))
    call ok(nf90_get_var(file, 3, j4))
    call ok(nf90_get_var(file, 4, j8))
    call ok(nf90_get_var(file, 5, s4))
    call ok(nf90_get_var(file, 6, s8))
    call expect(all(i1 == j1 .and. i2 == j2 .and. i4 == j4 .and. i8 == j8 .and. r4 == s4 .and. r8 == s8), 'all kinds')
    call ok(nf90_get_var(file, 2, s8))
    call expect(all(s8 == i2), 'a conversion')
  end subroutine

  subroutine ranks
    integer :: varid, one, seven(3, 2, 2, 2, 2, 2, 2)

    call ok(nf90_def_var(file, 'scalar', nf90_double, varid))
    call ok(nf90_put_var(file, varid, 2.5))
    varid = define('seven', nf90_int, [x, y, y, y, y, y, y])
    call ok(nf90_put_var(file, varid, reshape([(i, i=1, size(seven))], shape(seven))))
    call ok(nf90_get_var(file, varid, seven))
    call ok(nf90_get_var(file, varid, one, start=[2, 1, 2, 1, 1, 1, 2]))
    call expect(one == 104 .and. seven(2, 1, 2, 1, 1, 1, 2) == 104, 'rank 7')
  end subroutine

  subroutine selections
    integer :: varid, field(3, 2), transposed(2, 3), pair(2)

    field = reshape([(i, i=1, 6)], shape(field))
    varid = define('records', nf90_int, [x, y, time])
    call ok(nf90_put_var(file, varid, field))
    call ok(nf90_put_var(file, varid, 10 * transpose(field), start=[1, 1, 2], count=[3, 2], map=[2, 1]))
    call ok(nf90_put_var(ncid=file, varid=varid, values=[-4, -6], start=[1, 2, 2], stride=[2]))
    call ok(nf90_get_var(file, varid, transposed, count=[3, 2], map=[2, 1]))
    call expect(all(transposed == transpose(field)), 'a map')
    call ok(nf90_get_var(file, varid, pair, stride=[2, 1, 1]))
    call expect(all(pair == [1, 3]), 'a stride')
    call ok(nf90_get_var(file, varid, pair, start=[2], count=[1, 1, 2]))
    call expect(all(pair == [2, 20]), 'a time series')
    call ok(nf90_get_var(file, varid, pair(1:0)))
  end subroutine

  subroutine sections
    integer :: varid, with_halo(0:4, 0:3)

    with_halo = reshape([(i, i=1, 20)], shape(with_halo))
    varid = define('interior', nf90_int, [x, y])
    call ok(nf90_put_var(file, varid, with_halo(1:3, 1:2)))
    with_halo = -1
    call ok(nf90_get_var(file, varid, with_halo(1:3, 1:2), count=[3, 1]))
    call expect(all(with_halo(1:3, 1) == [7, 8, 9]) .and. count(with_halo /= -1) == 3, 'only one row to change')
  end subroutine

  subroutine text
    character(len=4) :: names(2)
    character(len=9) :: longer = 'xxxxxxxxx'
    integer :: varid

    varid = define('names', nf90_char, [letters, y])
    call ok(nf90_put_var(file, varid, ['east', 'west']))
    call ok(nf90_put_var(file, varid, 'b', start=[1, 2]))
    call ok(nf90_get_var(file, varid, names))
    call ok(nf90_get_var(file, varid, longer, count=[4]))
    call expect(all(names == ['east', 'best']) .and. longer == 'east', 'text')
  end subroutine
end program
