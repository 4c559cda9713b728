# Read by CMake before clingo is configured.
include_guard(GLOBAL)

# clingo-sys looks only in lib, and Fedora would choose lib64.
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "")

# Puts clingo.hh at the top of every C++ file.
add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:$<IF:$<CXX_COMPILER_ID:MSVC>,/FI,-include>${CMAKE_CURRENT_LIST_DIR}/clingo.hh>")
