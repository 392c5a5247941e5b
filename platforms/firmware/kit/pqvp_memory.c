/* The four functions that a compiler may call by itself, a word at a time. They also replace
 * picolibc's, which go byte by byte. Their time depends on lengths and alignments alone, except
 * that memcmp stops at the first difference. No access is misaligned. */
#include <stdint.h>
#include <string.h>

/* GCC would turn these loops into calls of the functions that hold them. */
#ifndef __clang__
#pragma GCC optimize("no-tree-loop-distribute-patterns")
#endif

typedef uint32_t __attribute__((may_alias)) word;

/* Below this many bytes, aligning costs more than it saves. */
enum { SHORT = 8 };

static inline unsigned misalignment(const void* address) { return (uintptr_t)address % 4; }

static inline void copy_words(word* to, const word* from, size_t count) {
  for (const word* end = from + (count & ~3U); from != end; from += 4, to += 4) {
    const word a = from[0];
    const word b = from[1];
    const word c = from[2];
    const word d = from[3];
    to[0] = a;
    to[1] = b;
    to[2] = c;
    to[3] = d;
  }
  for (const word* end = from + count % 4; from != end;) *to++ = *from++;
}

/* Each word of the target is made of two of the source. Both hold bytes that are to be copied. */
static inline void copy_shifted_words(word* to, const uint8_t* from, size_t count) {
  const unsigned shift = 8 * misalignment(from);
  const word* next = (const word*)(from - misalignment(from));
  word low = *next++;
  for (const word* end = to + count; to != end;) {
    const word high = *next++;
    *to++ = low >> shift | high << (32 - shift);
    low = high;
  }
}

/* Right also for an overlap in which the target is the lower. */
static inline void copy_upwards(uint8_t* to, const uint8_t* from, size_t bytes) {
  const uint8_t* const end = to + bytes;
  if (bytes >= SHORT) {
    while (misalignment(to) != 0) *to++ = *from++;
    const size_t words = (size_t)(end - to) / 4;
    if (misalignment(from) == 0) {
      copy_words((word*)to, (const word*)from, words);
    } else {
      copy_shifted_words((word*)to, from, words);
    }
    to += 4 * words;
    from += 4 * words;
  }
  while (to != end) *to++ = *from++;
}

void* memcpy(void* restrict target, const void* restrict source, size_t bytes) {
  copy_upwards(target, source, bytes);
  return target;
}

void* memmove(void* target, const void* source, size_t bytes) {
  if ((uintptr_t)target - (uintptr_t)source >= bytes) {
    copy_upwards(target, source, bytes);
    return target;
  }
  const uint8_t* const start = target;
  uint8_t* to = (uint8_t*)target + bytes;
  const uint8_t* from = (const uint8_t*)source + bytes;
  if (bytes >= SHORT && misalignment(to) == misalignment(from)) {
    while (misalignment(to) != 0) *--to = *--from;
    while (to - start >= 4) {
      to -= 4;
      from -= 4;
      *(word*)to = *(const word*)from;
    }
  }
  while (to != start) *--to = *--from;
  return target;
}

void* memset(void* target, int value, size_t bytes) {
  uint8_t* to = target;
  const uint8_t* const end = to + bytes;
  if (bytes >= SHORT) {
    const word four = (uint8_t)value * 0x01010101U;
    while (misalignment(to) != 0) *to++ = (uint8_t)value;
    for (const uint8_t* last = to + ((size_t)(end - to) & ~15U); to != last; to += 16) {
      ((word*)to)[0] = four;
      ((word*)to)[1] = four;
      ((word*)to)[2] = four;
      ((word*)to)[3] = four;
    }
    for (; end - to >= 4; to += 4) *(word*)to = four;
  }
  while (to != end) *to++ = (uint8_t)value;
  return target;
}

int memcmp(const void* first, const void* second, size_t bytes) {
  const uint8_t* a = first;
  const uint8_t* b = second;
  const uint8_t* const end = a + bytes;
  if (bytes >= SHORT && misalignment(a) == misalignment(b)) {
    for (; misalignment(a) != 0; ++a, ++b) {
      if (*a != *b) return *a - *b;
    }
    while (end - a >= 4 && *(const word*)a == *(const word*)b) {
      a += 4;
      b += 4;
    }
  }
  for (; a != end; ++a, ++b) {
    if (*a != *b) return *a - *b;
  }
  return 0;
}
