/* Value noise in 8 and 16 bits. Saved worlds are differences from it, so its results must never change.
 * The chip runs noise.S. */
#include "kernels.h"

#ifndef __AVR__
static uint16_t stir(uint16_t bits) {
    bits = (bits ^ bits >> 8) * 0x9E3Bu;
    return (bits ^ bits >> 8) * 0x6D2Bu;
}

uint16_t voxel_hash(uint16_t x, uint16_t z, uint16_t seed) {
    return stir(x + (stir(z + seed) ^ seed));
}

/* 3t^2 - 2t^3 of the way from `from` to `to`, with t in 256ths. */
static uint8_t ease(uint8_t from, uint8_t to, uint8_t t) {
    uint8_t bulge = t * (255 - t) >> 8;
    uint8_t weight = (t * t >> 8) + (t * bulge >> 7);
    return (from * (256 - weight) + to * weight) >> 8;
}

static uint8_t along_x(uint16_t x, uint16_t z, uint16_t seed, uint8_t size) {
    uint16_t corner = x & -size;
    return ease(voxel_hash(corner, z, seed) >> 8, voxel_hash(corner + size, z, seed) >> 8, x * 256 / size);
}

uint8_t voxel_noise(uint16_t x, uint16_t z, uint16_t seed, uint8_t size) {
    uint16_t corner = z & -size;
    return ease(along_x(x, corner, seed, size), along_x(x, corner + size, seed, size), z * 256 / size);
}
#endif
