/* Casts rays through the map, a cell at a time. The chip runs cast_fan from cast.S.
 *
 * Which grid line comes next is decided as in Bresenham's line, so the walk needs no division. What is left
 * of its error term at the wall says where on the face the ray landed. */
#include "draw/screen.h"
#include "kernels.h"

#define CAMERA_PLANE 43254 /* 0.66, in 1/65,536 */

/* One coordinate of a fan of rays. The ray is the top half of `ray`. */
typedef struct {
    uint32_t ray, step;
    uint16_t fraction; /* of the camera's position in its cell */
} Axis;

/* cast.S knows this layout. */
typedef struct {
    Axis x, y;
#ifdef __AVR__
    const ROM uint8_t *byte; /* with `bit`, the camera's cell */
    uint16_t row_bytes;
    uint8_t bit;
#else
    const Scene *scene;
    uint16_t cell_x, cell_y;
#endif
} Fan;

static const ROM uint8_t BITS[] = {1, 2, 4, 8, 16, 32, 64, 128};

bool is_wall(const ROM Scene *scene, uint16_t x, uint16_t y) {
    if (x >= scene->width || y >= scene->height)
        return true;
    return scene->walls[y * scene->row_bytes + x / 8] & BITS[x % 8];
}

#ifdef __AVR__
void cast_fan(Hit *hits, Fan *fan, uint8_t count);
#else
/* One coordinate of one ray. */
typedef struct {
    int sign, speed;
    int gap;     /* from the camera to the first grid line, in 1/65,536 of a cell */
    int crossed; /* grid lines so far */
} Walk;

static Walk start_walk(Axis *axis) {
    int ray = (int16_t)(axis->ray >> 16);
    axis->ray += axis->step;
    return ray < 0 ? (Walk){-1, -ray, axis->fraction, 0} : (Walk){1, ray, 0xFFFF - axis->fraction, 0};
}

static Hit cast_ray(Fan *fan) {
    Walk x = start_walk(&fan->x), y = start_walk(&fan->y);
    /* Negative while a line of x comes first. A tie goes to the faster axis, so a still one never steps. */
    int error = (x.gap * y.speed >> 16) - (y.gap * x.speed >> 16) - (x.speed > y.speed);
    for (;; error += error < 0 ? y.speed : -x.speed) {
        Walk *across = error < 0 ? &x : &y, *along = error < 0 ? &y : &x;
        uint32_t travelled = across->crossed++ << 16 | across->gap;
        if (travelled >> 7 >= (uint32_t)across->speed) /* 32 cells or more */
            return (Hit){.distance = RAY_DARKNESS, .side = SIDE_NONE};
        if (!is_wall(fan->scene, fan->cell_x + x.sign * x.crossed, fan->cell_y + y.sign * y.crossed))
            continue;
        uint8_t to_next_line = (error < 0 ? ~error : error) * 256 / across->speed;
        bool runs_right = (x.sign == y.sign) == (error < 0);
        return (Hit){
            .distance = (travelled << 9) / across->speed,
            .side = (error < 0 ? SIDE_WEST : SIDE_NORTH) + (across->sign > 0),
            .across = across->crossed,
            .along = along->crossed,
            .offset = runs_right ? ~to_next_line : to_next_line,
            .slant = across->speed >> 7,
        };
    }
}

static void cast_fan(Hit *hits, Fan *fan, uint8_t count) {
    while (count--)
        *hits++ = cast_ray(fan);
}
#endif

static __attribute__((noinline)) void aim(Axis *axis, int16_t forwards, int16_t rightwards, bool whole_view) {
    int32_t plane = (int32_t)rightwards * CAMERA_PLANE;
    axis->step = plane >> 6; /* for half the screen's width */
    axis->ray = (uint32_t)forwards << 16 | 0x8000;
    if (whole_view)
        axis->ray -= axis->step * (SCREEN_WIDTH / 2);
}

static __attribute__((noinline)) void cast(Hit *hits, const ROM Scene *scene, Camera *camera, uint8_t count) {
    Fan fan;
    uint16_t cell_x = camera->x >> RAY_POSITION_BITS, cell_y = camera->y >> RAY_POSITION_BITS;
    aim(&fan.x, camera->direction_x, -camera->direction_y, count > 1);
    aim(&fan.y, camera->direction_y, camera->direction_x, count > 1);
    fan.x.fraction = camera->x;
    fan.y.fraction = camera->y;
#ifdef __AVR__
    fan.row_bytes = scene->row_bytes;
    fan.byte = scene->walls + cell_y * fan.row_bytes + cell_x / 8;
    fan.bit = BITS[cell_x % 8];
#else
    fan.scene = scene;
    fan.cell_x = cell_x;
    fan.cell_y = cell_y;
#endif
    cast_fan(hits, &fan, count);
}

void cast_view(Hit *hits, const ROM Scene *scene, Camera *camera) {
    cast(hits, scene, camera, SCREEN_WIDTH);
}

uint16_t cast_ahead(const ROM Scene *scene, Camera *camera) {
    Hit hit;
    cast(&hit, scene, camera, 1);
    return hit.distance;
}
