/* The parts of cart_support.h that are not inlined. A cart links only those that it calls. */
#include "cart_support.h"

/* Where the signs differ, ~(~a / b) rounds down; a negative divisor is dealt with by negating both. */
#define FLOOR_DIVISION(name, type, unsigned_type)                                                            \
    type py_divide_##name(type a, type b) {                                                                  \
        bool below_zero = b < 0 ? a > 0 : a < 0;                                                             \
        unsigned_type top = b < 0 ? -a : a, bottom = b < 0 ? -b : b;                                         \
        return below_zero ? ~(~top / bottom) : top / bottom;                                                 \
    }                                                                                                        \
    type py_modulo_##name(type a, type b) {                                                                  \
        return a - py_divide_##name(a, b) * b;                                                               \
    }
FLOOR_DIVISION(i16, int16_t, uint16_t)
FLOOR_DIVISION(i32, int32_t, uint32_t)

void py_swap(void *a, void *b, uint16_t size) {
    for (uint8_t *first = a, *second = b; size--; first++, second++) {
        uint8_t held = *first;
        *first = *second;
        *second = held;
    }
}

void py_copy_from_flash(void *target, const ROM void *source, uint16_t size) {
    rom_copy(target, source, size);
}

static __attribute__((noinline)) char read(Text text) {
    return text_char(text);
}

uint16_t py_text_length(Text text) {
    Text end = text;
    while (read(end))
        end++;
    return end - text;
}

bool py_texts_equal(Text a, Text b) {
    for (char character; (character = read(a++)) == read(b++);)
        if (!character)
            return true;
    return false;
}

char *py_put_text(char *end, Text text) {
    while ((*end = text_char(text++)))
        end++;
    return end;
}

Text py_keep_text(char *buffer, Text text) {
    return (uint16_t)text & TEXT_IN_RAM ? py_finish_text(buffer, py_put_text(buffer, text)) : text;
}

static int16_t position(int16_t index, int16_t length) {
    return index < 0 ? py_max_i16(index + length, 0) : py_min_i16(index, length);
}

Text py_slice(char *buffer, Text text, int16_t start, int16_t stop) {
    int16_t length = py_text_length(text);
    char *end = buffer;
    stop = position(stop, length);
    for (start = position(start, length); start < stop; start++)
        *end++ = read(text + start);
    return py_finish_text(buffer, end);
}

Text py_replace(char *buffer, Text text, Text old, Text new) {
    char *end = buffer;
    while (read(text)) {
        Text sought = old, ahead = text;
        while (read(sought) && read(sought) == read(ahead))
            sought++, ahead++;
        if (read(sought)) {
            *end++ = read(text++);
        } else {
            end = py_put_text(end, new);
            text = ahead;
        }
    }
    return py_finish_text(buffer, end);
}

/* Digits come out last first. */
static char *reverse(char *start, char *end) {
    for (char *last = end; start < --last; start++) {
        char held = *start;
        *start = *last;
        *last = held;
    }
    return end;
}

#define PUT_DECIMAL(name, type)                                                                              \
    char *py_put_##name(char *start, type number, uint8_t width, char fill) {                                \
        char *end = start;                                                                                   \
        do {                                                                                                 \
            *end++ = '0' + number % 10;                                                                      \
            number /= 10;                                                                                    \
        } while (number);                                                                                    \
        while ((uint8_t)(end - start) < width)                                                               \
            *end++ = fill;                                                                                   \
        return reverse(start, end);                                                                          \
    }
PUT_DECIMAL(u16, uint16_t)
PUT_DECIMAL(u32, uint32_t)

char *py_put_i16(char *end, int16_t number) {
    if (number < 0) {
        *end++ = '-';
        number = -number;
    }
    return py_put_u16(end, number, 0, 0);
}

char *py_put_number(char *end, uint32_t number, uint8_t style, char plus) {
    if (style & PY_SIGNED && (int32_t)number < 0) {
        plus = '-';
        number = -number;
    }
    if (plus)
        *end++ = plus;
    char *start = end;
    do {
        if (style & PY_GROUPED && (end - start) % 4u == 3)
            *end++ = ',';
        uint8_t digit = number % (style & PY_BASE);
        *end++ = digit + (digit < 10 ? '0' : style & PY_UPPER ? 'A' - 10 : 'a' - 10);
        number /= style & PY_BASE;
    } while (number);
    return reverse(start, end);
}

char *py_pad(char *start, char *end, uint8_t width, char fill, char align) {
    if ((uint16_t)(end - start) >= width)
        return end;
    uint8_t missing = width - (end - start);
    uint8_t before = align == '<' ? 0 : align == '^' ? missing / 2 : missing;
    char *last = start + width;
    if (align == '=' && *start < '0') /* the padding goes after a sign */
        start++;
    for (char *to = last; to-- != start;)
        *to = to >= start + before && to < end + before ? to[-before] : fill;
    return last;
}
