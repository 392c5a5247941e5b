# Compiles Verilator's output into a plug-in. Verilator's own makefile supplies the flags and
# libraries that its version needs. Every path is relative, so the folder's may hold spaces.

VM_DEFAULT_RULES = 0
include Vtop.mk

# The watcher does not count these headers among the user's files.
export PQVP_WATCH_OWN = $(VERILATOR_ROOT):$(CPLUS_INCLUDE_PATH)

STAGE = -c
COMPILE = g++ $(CXXFLAGS) $(CPPFLAGS) -pipe -w -fPIC -fvisibility=hidden \
  -fvisibility-inlines-hidden -fno-plt -include print.h -DVL_TIME_CONTEXT \
  -DVL_USER_FATAL -DVL_USER_FINISH -DVL_USER_STOP -DVL_USER_WARN $(STAGE) -o $@ $<

fast_%.o: fast_%.cpp
	$(COMPILE) -O1

# Constructors and initial blocks run once.
slow_%.o: slow_%.cpp
	$(COMPILE) -O0

runtime_%.o: %.cpp
	$(COMPILE) -DPQVP_RUNTIME -Os -ffunction-sections -fdata-sections

plugin.so:
	g++ -shared -s -Wl,--gc-sections -Wl,--no-undefined -Wl,--wrap=fopen,--wrap=fopen64 \
	  -o $@ $(wildcard *.o) $(LDLIBS)
