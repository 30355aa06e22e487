// Turns MPI's datatypes into shapes, which are kept as their attributes. See part_from.
#pragma once

void datatypes_start(void);
