# cmake -DLIBRARY=watch.so -DSOURCE=watch_library.cpp -P embed_library.cmake

file(READ "${LIBRARY}" digits HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
file(WRITE "${SOURCE}"
     "#include \"rtl-bridge/plugin/watcher.hpp\"\n"
     "std::string_view pqvp::watcher_library() {\n"
     "  static constexpr char bytes[] = \"${bytes}\";\n"
     "  return {bytes, sizeof bytes - 1};\n"
     "}\n")
