#pragma once

#include "models/libraries/pvm/buffer.h"

/* What the pvm_pk or pvm_upk call for the items' type does. With PVM_STR they are one string. */
int pvm_pack_items(pvm_items_t items, bool may_not_last);
int pvm_unpack_items(pvm_items_t items);
