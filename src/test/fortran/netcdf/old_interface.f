C     The Fortran 77 interface, from the system's netCDF-Fortran.
      PROGRAM OLD
      INCLUDE 'netcdf.inc'
      PARAMETER (N = 300)
      REAL A(N, N), B(N, N)
      COMMON /FIELDS/ A, B
      INTEGER IDIMS(2), ICHUNK(2)
C$OMP PARALLEL DO
      DO J = 1, N
        DO I = 1, N
          A(I, J) = I + 2 * J
        END DO
      END DO
      K = NF_CREATE('old.nc', NF_NETCDF4, ID)
      K = K + NF_DEF_DIM(ID, 'x', N, IDIMS(1))
      K = K + NF_DEF_DIM(ID, 'y', N, IDIMS(2))
      K = K + NF_DEF_VAR(ID, 'a', NF_DOUBLE, 2, IDIMS, IVAR)
      K = K + NF_DEF_VAR_CHUNKING(ID, IVAR, NF_CHUNKED, (/ 70, 40 /))
      K = K + NF_DEF_VAR_DEFLATE(ID, IVAR, 0, 1, 1)
      K = K + NF_ENDDEF(ID)
      K = K + NF_PUT_VAR_REAL(ID, IVAR, A)
      K = K + NF_INQ_VAR_CHUNKING(ID, IVAR, LAYOUT, ICHUNK)
      K = K + NF_GET_VAR_REAL(ID, IVAR, B)
      K = K + NF_CLOSE(ID)
      PRINT *, K, B(7, N), LAYOUT, ICHUNK
      END
