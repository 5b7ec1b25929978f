/* The tick timer, and the queue of button samples between its interrupt and the main loop. */
#pragma once

/* Timer1 counts at 2 MHz, so a tick is 33,333 1/3 counts: every third tick is one count longer. */
#define SHORT_TICK_TOP 33332

/* One slot gathers the next sample, so up to 15 updates can wait. */
#define QUEUE_SLOTS 16
