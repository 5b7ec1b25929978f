/* Which of a level's spawn entries are on the screen, and which of those are due. Each has two bits. */
#include "draw/screen.h"
#include "kernels.h"

enum {
    READY, /* due whenever it is on the screen */
    ALIVE,
    SPENT, /* its thing has ended, and its point has been on the screen ever since */
    GONE,
    MARK_BITS = 3,
};

static uint8_t shift_of(uint8_t entry) {
    return entry % SPAWN_MARKS_PER_BYTE * 2;
}

/* Gives an entry the mark `to`, if it has the mark `from`. */
__attribute__((noinline)) static bool change(uint8_t *marks, uint8_t entry, uint8_t from, uint8_t to) {
    uint8_t *byte = marks + entry / SPAWN_MARKS_PER_BYTE;
    if (((uint8_t)(*byte >> shift_of(entry)) & MARK_BITS) != from)
        return false;
    *byte ^= (uint8_t)((from ^ to) << shift_of(entry));
    return true;
}

/* Whether an entry lies left of the pixel column `edge` of the screen. Past the last entry, none does. */
__attribute__((noinline)) static bool is_before(const ROM Tilemap *level, uint8_t entry, int16_t camera,
                                                int16_t edge) {
    return entry < level->spawn_count && (int16_t)(level->spawns[entry].x - edge) < camera;
}

static uint8_t search(const ROM Tilemap *level, int16_t camera, int16_t edge) {
    uint8_t before = 0;
    for (uint8_t step = 128; step; step /= 2)
        if (is_before(level, before + step - 1, camera, edge))
            before += step;
    return before;
}

static uint8_t walk(const ROM Tilemap *level, uint8_t entry, int16_t camera, int16_t edge) {
    while (is_before(level, entry, camera, edge))
        entry++;
    while (entry && !is_before(level, entry - 1, camera, edge))
        entry--;
    return entry;
}

void spawns_jump(SpawnWindow *window, uint8_t *marks, const ROM Tilemap *level, int16_t camera) {
    window->left = search(level, camera, -SPAWN_MARGIN);
    window->right = search(level, camera, SCREEN_WIDTH + SPAWN_MARGIN);
    for (uint8_t entry = level->spawn_count; entry--;) {
        change(marks, entry, ALIVE, READY);
        change(marks, entry, SPENT, READY);
    }
}

void spawns_scroll(SpawnWindow *window, uint8_t *marks, const ROM Tilemap *level, int16_t camera) {
    uint8_t left = walk(level, window->left, camera, -SPAWN_MARGIN);
    uint8_t right = walk(level, window->right, camera, SCREEN_WIDTH + SPAWN_MARGIN);
    for (uint8_t entry = window->left; entry < window->right && entry < level->spawn_count; entry++)
        if (entry < left || entry >= right)
            change(marks, entry, SPENT, READY);
    window->left = left;
    window->right = right;
}

uint8_t spawns_next(SpawnWindow *window, uint8_t *marks, const ROM Tilemap *level) {
    for (uint8_t entry = window->left; entry < window->right && entry < level->spawn_count; entry++)
        if (change(marks, entry, READY, ALIVE))
            return entry;
    return NO_SPAWN;
}

void spawns_release(SpawnWindow *window, uint8_t *marks, const ROM Tilemap *level, uint8_t entry,
                    bool used_up) {
    if (entry >= level->spawn_count)
        return;
    bool on_screen = window->left <= entry && entry < window->right;
    change(marks, entry, ALIVE, used_up && level->spawns[entry].flag ? GONE : on_screen ? SPENT : READY);
}
