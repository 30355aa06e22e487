module typesizes
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real32, real64
  implicit none
  private
  public :: byteSizesOK

  integer(int32), parameter, public :: OneByteInt = int8, TwoByteInt = int16, FourByteInt = int32, EightByteInt = int64
  integer(int32), parameter, public :: FourByteReal = real32, EightByteReal = real64

contains

  logical(4) function byteSizesOK()
    byteSizesOK = .true.
  end function
end module typesizes
