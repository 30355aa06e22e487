// Takes checkpoints: whenever the team pauses for one, and where the program asks.
#pragma once

#include "checkpoint/format.h"

// On every rank. `stop` ends the job without running anything more of the program.
void pauses_init(struct identity identity, void (*stop)(int status));
