/* Goes with outgrow.ld into a shared library. The dynamic loader would run its constructors on every rank, before there
   is shared memory. They are kept from it, and the runtime calls them on rank 0. */
SECTIONS {
  .outgrow.constructors : ALIGN(8) {
    outgrow_constructors_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(EXCLUDE_FILE(*/crtbegin*.o) *(.init_array))
    outgrow_constructors_end = .;
  }
}
INSERT AFTER .data;
