/* Gathers the variables of a program or shared library on pages of their own, which the runtime shares between ranks.
   That includes those of objects and archives that another compiler built. A section goes to the first pattern that
   names it. */
SECTIONS {
  .outgrow.private : { *(.bss.outgrow.private) }

  /* Each gap starts a new segment, so that the zeros before it take no room in the file. */
  . = ALIGN(4096) + 8192;

  /* Private to a rank, and part of a checkpoint. Fortran's runtime keeps its units and its random numbers here. */
  .outgrow.resumed : {
    outgrow_resumed_start = .;
    */libflang_rt*.a:*(.data .data.* .bss .bss.*)
    *(.data.outgrow.resumed)
    QUAD(0)
    outgrow_resumed_end = .;
    . = ALIGN(4096);
  }

  /* Only read: the values with which each thread's threadprivate variables start. */
  .outgrow.threadprivate : ALIGN(4096) {
    outgrow_threadprivate_start = .;
    *(.data.outgrow.threadprivate)
    outgrow_threadprivate_data_end = .;
  }
  .outgrow.threadprivate.zeros : {
    *(.bss.outgrow.threadprivate)
    outgrow_threadprivate_end = .;
    . += 8;
  }

  . = ALIGN(4096) + 8192;

  .outgrow.data : ALIGN(4096) {
    outgrow_globals_start = .;
    EXCLUDE_FILE(*/outgrow-runtime.o */crt1.o */crtbegin*.o */crtend*.o */libgcc*.a:* */libmpi*.a:* */libflang_rt*.a:*)
      *(.data .data.*)
    *(.ldata .ldata.*)
    QUAD(0)
    . = ALIGN(4096);
    outgrow_data_end = .;
  }
  .outgrow.zeros : {
    *(.bss.outgrow.shared)
    EXCLUDE_FILE(*/outgrow-runtime.o */crt1.o */crtbegin*.o */crtend*.o */libgcc*.a:* */libmpi*.a:* */libflang_rt*.a:*)
      *(.bss .bss.* COMMON)
    EXCLUDE_FILE(*/outgrow-runtime.o) *(.lbss .lbss.* LARGE_COMMON)
    . = ALIGN(4096) + 4096;
    outgrow_globals_end = .;
  }
}
INSERT AFTER .bss;
