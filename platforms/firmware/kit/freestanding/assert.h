/* <assert.h> for firmware with no C library. */
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : pqvp_assertion_failed(__FILE__, __LINE__))
#endif

#ifndef PQVP_FREESTANDING_ASSERT_H
#define PQVP_FREESTANDING_ASSERT_H

#define static_assert _Static_assert

__attribute__((noreturn)) void pqvp_assertion_failed(const char* file, unsigned line);

#endif
