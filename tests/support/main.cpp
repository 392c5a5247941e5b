#include <gmock/gmock.h>

#include <systemc>

#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>
#include <pthread.h>
#include <sanitizer/common_interface_defs.h>

/// SystemC switches stacks behind the sanitizer's back.
extern "C" const char* __asan_default_options() { return "detect_stack_use_after_return=0"; }

/// SystemC 2.3.4 announces the main stack as an empty one when it switches back to it. The
/// sanitizer then cannot clear the frames that an exception unwinds, and reports their remains as
/// overflows.
extern "C" void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, size_t size) {
  using Switch = void (*)(void**, const void*, size_t);
  static const auto real = reinterpret_cast<Switch>(dlsym(RTLD_NEXT, __func__));
  static const auto main_stack = [] {
    std::pair<void*, size_t> stack;
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &stack.first, &stack.second);
    pthread_attr_destroy(&attributes);
    return stack;
  }();
  if (bottom == nullptr) std::tie(bottom, size) = main_stack;
  real(fake_stack, bottom, size);
}
#endif

int sc_main(int argc, char* argv[]) {
  testing::InitGoogleMock(&argc, argv);
  sc_core::sc_report_handler::set_actions(sc_core::SC_INFO, sc_core::SC_DO_NOTHING);
  return RUN_ALL_TESTS();
}

int main(int argc, char* argv[]) {
  setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
  const int status = sc_core::sc_elab_and_sim(argc, argv);
#ifdef __SANITIZE_ADDRESS__
  // A process that ends announces no switch, so the leak check would read its freed stack.
  __sanitizer_start_switch_fiber(nullptr, nullptr, 0);
  __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
  return status;
}
