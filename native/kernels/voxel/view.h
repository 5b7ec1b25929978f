/* What the first-person view's set-up, in view.c, shares with its inner loops, in rays.c and rays.S.
 *
 * Each column of the screen is an upright fan of rays, which all cross the same columns of the window. Looking
 * up and down moves the horizon, so upright edges stay upright. A "scale" is how many rows a block is high at
 * some distance. Where the fan crosses a plane of the grid, that is the fan's speed along the plane's axis
 * times a number that is fixed for the frame. So a fan needs no division, and the plane with the larger scale
 * is the nearer. */
#pragma once

#define PLANES 9 /* that a fan can cross along one axis; the last is the edge of the window */
#define MOST_STEPS (2 * PLANES - 1)
#define GRID_SCALE 14 /* from this scale up, level neighbours have a line between them */

#ifndef __ASSEMBLER__
#include "../draw/screen.h"
#include "window.h"

#pragma pack(push, 1)
typedef struct {
    uint16_t speed;          /* blocks along this axis for each block of depth, in 32768ths */
    int8_t stride;           /* bytes from one column of the window to the next */
    uint16_t scales[PLANES]; /* in 64ths, at a speed of 1 */
} Axis;

/* The rays below the horizon, or those above. Their rows are counted from the horizon outwards. */
typedef struct {
    uint8_t first_row, end_row;  /* those on the screen */
    uint8_t gap;                 /* from the eye to the next level outwards, in 256ths */
    uint8_t crossed[MOST_STEPS]; /* the plane that the fan before crossed at each step */
} Half;

typedef struct {
    uint8_t covered[SCREEN_HEIGHT / 8]; /* the pixels of this screen column that nearer faces have taken */
    uint8_t x;
    uint8_t light;
    uint8_t ink; /* of edges: 0 or 0xFF */
    uint8_t ripple;
    int8_t horizon; /* the first screen row below it */
    uint8_t eye_level;
    uint8_t mark_level, mark_face;
    VoxelColumn *mark_column;
    VoxelWindow *window;
    uint8_t *screen; /* the top of this column */
    const ROM uint8_t *patterns;
    Axis axes[2];
    Half halves[2];
} View;
#pragma pack(pop)

/* Draws half of a screen column, from front to back. */
void voxel_cast(View *view, bool upwards);
#endif
