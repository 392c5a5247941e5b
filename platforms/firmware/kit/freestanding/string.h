/* The part of <string.h> that firmware with no C library has. */
#ifndef PQVP_FREESTANDING_STRING_H
#define PQVP_FREESTANDING_STRING_H

#include <stddef.h>

void* memcpy(void* restrict target, const void* restrict source, size_t bytes);
void* memmove(void* target, const void* source, size_t bytes);
void* memset(void* target, int value, size_t bytes);
int memcmp(const void* first, const void* second, size_t bytes);
size_t strlen(const char* text);

#endif
