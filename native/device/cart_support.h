/* What generated C calls to mean what Python means. */
#pragma once
#include "progmem.h"

#define PY_INLINE static inline __attribute__((always_inline, nodebug))

#define PY_EXTREMES(name, type)                                                                              \
    PY_INLINE type py_min_##name(type a, type b) {                                                           \
        return a < b ? a : b;                                                                                \
    }                                                                                                        \
    PY_INLINE type py_max_##name(type a, type b) {                                                           \
        return a > b ? a : b;                                                                                \
    }
PY_EXTREMES(u8, uint8_t)
PY_EXTREMES(i8, int8_t)
PY_EXTREMES(u16, uint16_t)
PY_EXTREMES(i16, int16_t)
PY_EXTREMES(u32, uint32_t)
PY_EXTREMES(i32, int32_t)

PY_INLINE uint8_t py_abs_i8(int8_t a) {
    return a < 0 ? -a : a;
}
PY_INLINE uint16_t py_abs_i16(int16_t a) {
    return a < 0 ? -a : a;
}
PY_INLINE uint32_t py_abs_i32(int32_t a) {
    return a < 0 ? -a : a;
}

/* An index that may count from the end. */
PY_INLINE uint8_t py_wrap_i8(int8_t index, uint8_t length) {
    return index < 0 ? index + length : index;
}
PY_INLINE uint16_t py_wrap_i16(int16_t index, uint16_t length) {
    return index < 0 ? index + length : index;
}

/* For a count that may reach the width of the type. */
#define PY_SHIFTS(name, type, bits)                                                                          \
    PY_INLINE type py_shift_left_##name(type a, uint32_t count) {                                            \
        return count < bits ? a << count : 0;                                                                \
    }                                                                                                        \
    PY_INLINE type py_shift_right_##name(type a, uint32_t count) {                                           \
        return count < bits ? a >> count : a < 0 ? -1 : 0;                                                   \
    }
PY_SHIFTS(u16, uint16_t, 16)
PY_SHIFTS(i16, int16_t, 16)
PY_SHIFTS(u32, uint32_t, 32)
PY_SHIFTS(i32, int32_t, 32)

#define PY_PURE __attribute__((const))
PY_PURE uint32_t py_multiply_u16_u16(uint16_t a, uint16_t b);
PY_PURE int32_t py_multiply_i16_u16(int16_t a, uint16_t b);
PY_PURE int32_t py_multiply_i16_i16(int16_t a, int16_t b);

/* Python's // and %, which round down. */
PY_PURE int16_t py_divide_i16(int16_t a, int16_t b);
PY_PURE int16_t py_modulo_i16(int16_t a, int16_t b);
PY_PURE int32_t py_divide_i32(int32_t a, int32_t b);
PY_PURE int32_t py_modulo_i32(int32_t a, int32_t b);

/* For two numbers that no one type holds. Each gives the low 32 bits of what Python does. */
PY_INLINE uint32_t py_min_i32_u32(int32_t a, uint32_t b) {
    return a < 0 ? (uint32_t)a : py_min_u32(a, b);
}
PY_INLINE uint32_t py_max_i32_u32(int32_t a, uint32_t b) {
    return a < 0 ? b : py_max_u32(a, b);
}
PY_INLINE uint32_t py_min_u32_i32(uint32_t a, int32_t b) {
    return py_min_i32_u32(b, a);
}
PY_INLINE uint32_t py_max_u32_i32(uint32_t a, int32_t b) {
    return py_max_i32_u32(b, a);
}
PY_INLINE uint32_t py_divide_i32_u32(int32_t a, uint32_t b) {
    uint32_t flip = a < 0 ? -1 : 0; /* a // b is ~(~a // b) */
    return ((a ^ flip) / b) ^ flip;
}
PY_INLINE uint32_t py_modulo_i32_u32(int32_t a, uint32_t b) {
    uint32_t rest = (uint32_t)(a < 0 ? ~a : a) % b;
    return a < 0 ? b - 1 - rest : rest;
}
PY_INLINE uint32_t py_divide_u32_i32(uint32_t a, int32_t b) {
    bool flips = b < 0 && a; /* a // b is ~((a - 1) // -b) */
    uint32_t quotient = (a - flips) / py_abs_i32(b);
    return flips ? ~quotient : quotient;
}
PY_INLINE uint32_t py_modulo_u32_i32(uint32_t a, int32_t b) {
    uint32_t rest = a % py_abs_i32(b);
    return b < 0 && rest ? rest + b : rest;
}

/* Whether a pointer is to a scratch object, or to a part of it. */
#define PY_LIES_IN(pointer, memory) ((uint16_t)(pointer) - (uint16_t)(memory) < sizeof(memory))

/* A variable that refers to an object or holds one is a `pointer`, which is PY_OWN if it means `own`. */
#define PY_OWN ((void *)1)
#define PY_OBJECT(variable)                                                                                  \
    ({                                                                                                       \
        __auto_type py_cell = &(variable);                                                                   \
        py_cell->pointer == PY_OWN ? (__typeof__(py_cell->pointer))&py_cell->own : py_cell->pointer;         \
    })

/* The first byte of a generator's frame, once it has ended. */
enum { PY_ENDED = 255 };

void py_swap(void *a, void *b, uint16_t size);
void py_copy_from_flash(void *target, const ROM void *source, uint16_t size);

/* A Rom whose length is asked for while running has it in front. */
PY_INLINE uint16_t py_rom_length(const ROM void *table) {
    return ((const ROM uint16_t *)table)[-1];
}

uint16_t py_text_length(Text text);
bool py_texts_equal(Text a, Text b);
/* The text itself if it is in flash, or else a copy in `buffer`. */
Text py_keep_text(char *buffer, Text text);
/* Python's text[start:stop], copied to `buffer`. */
Text py_slice(char *buffer, Text text, int16_t start, int16_t stop);
Text py_replace(char *buffer, Text text, Text old, Text new);

/* Each of these writes at `end`, and returns the new end. The compiler has made the buffer large enough. */
char *py_put_text(char *end, Text text);
char *py_put_u16(char *end, uint16_t number, uint8_t width, char fill);
char *py_put_u32(char *end, uint32_t number, uint8_t width, char fill);
char *py_put_i16(char *end, int16_t number);
/* `style` is the base with these flags. `plus` stands before a number that is not negative, unless it is 0.
 */
enum { PY_BASE = 31, PY_SIGNED = 32, PY_UPPER = 64, PY_GROUPED = 128 };
char *py_put_number(char *end, uint32_t number, uint8_t style, char plus);
char *py_pad(char *start, char *end, uint8_t width, char fill, char align);

PY_INLINE char *py_put_char(char *end, char character) {
    *end = character;
    return end + 1;
}

/* `put` writes at py_start. */
#define PY_PADDED(start, put, width, fill, align)                                                            \
    ({                                                                                                       \
        char *py_start = start;                                                                              \
        py_pad(py_start, put, width, fill, align);                                                           \
    })

PY_INLINE Text py_finish_text(char *buffer, char *end) {
    *end = 0;
    return (Text)((uint16_t)buffer | TEXT_IN_RAM);
}
