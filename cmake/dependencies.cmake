# Every library comes from the distribution. Each pkg-config module NAME becomes PkgConfig::NAME.

find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(OpenSSL 3 REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)

foreach(module expat gumbo hiredis icu-i18n icu-uc libbrotlidec libcares libdeflate libhwy libnghttp2
               libpsl libxxhash libzip libzstd lmdb md4c md4c-html re2 sqlite3 zlib)
  pkg_check_modules(${module} REQUIRED QUIET IMPORTED_TARGET ${module})
endforeach()

# For programs only: the library leaves its host's allocator alone, and a sanitizer brings its own.
add_library(weft_allocator INTERFACE)
if(NOT WEFT_SANITIZE)
  find_package(mimalloc REQUIRED)
  target_link_libraries(weft_allocator INTERFACE -Wl,--no-as-needed mimalloc -Wl,--as-needed)
endif()
