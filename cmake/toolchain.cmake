# Compiler and linker settings shared by every target.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of the compiler's time goes to library headers, so each target's files are compiled as one.
option(CMAKE_UNITY_BUILD "Turn off for quick rebuilds of single files" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Assertions stay on in every build: they guard the crawl's own invariants.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_SANITIZE "-Og -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC 12 reports these inside std::string and std::optional (GCC bugs 105329 and 80635).
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
  add_compile_options(-Wno-subobject-linkage)  # It takes the files of a unity build for headers.
  # By default it stops inlining early in a large unit, which slows the extractor by a twentieth.
  add_compile_options($<$<CONFIG:Release>:--param=inline-unit-growth=200>)
endif()
if(WEFT_WERROR)
  add_compile_options(-Werror)
endif()
if(WEFT_SANITIZE)
  add_compile_options(-fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${WEFT_SANITIZE})
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    add_compile_options(-fno-sanitize=function)  # Clang 14 can't compile coroutines with it.
  endif()
endif()
if(WEFT_SANITIZE STREQUAL thread AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(asio_options -Wno-tsan)  # Asio has fences, which ThreadSanitizer doesn't model.
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC sees a mismatch when it inlines the operator new of an Asio coroutine frame, but not its operator delete.
  list(APPEND asio_options -Wno-mismatched-new-delete)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  # The build runs the program straight after linking it, so no part of the linker may linger.
  add_link_options(-fuse-ld=mold -Wl,--no-fork)
endif()
add_link_options(-Wl,--as-needed)
