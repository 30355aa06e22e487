// A rank's part of the program's data, for tasks of the crew.
#pragma once

#include "base/buffer.h"
#include "base/units.h"

typedef void holding_visitor(void *subject, struct range addresses, const void *bytes);

// Visits, by address and in pieces, what is at home here of a normalised range set, except for zeros. Needs the
// engine's lock, on all ranks at once, so that no page is on its way.
void holdings_visit(struct reader wanted, holding_visitor *visit, void *subject);

// Makes this rank the home of the whole pages among these addresses, if they can move.
void holdings_take(struct range addresses);

// How much more memory the rank's budget has.
size_t holdings_room(void);
