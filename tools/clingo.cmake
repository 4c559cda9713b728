# Read by CMake before clingo is configured. It puts clingo.hh at the top of every C++ file.
set(mending_header "${CMAKE_CURRENT_LIST_DIR}/clingo.hh")
include_guard(GLOBAL)
add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:$<IF:$<CXX_COMPILER_ID:MSVC>,/FI,-include>${mending_header}>")
