/* Chooses the interpreter's handler for each decoded instruction. */
#pragma once

#include "decode.h"

/* With `plain`, nothing is fused, and all that touches memory goes through the bus. */
void link_program(Op *ops, bool plain);
