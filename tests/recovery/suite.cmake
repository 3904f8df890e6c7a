# tests/crash holds what breaks a crawl and judges the result; `soak` is its long run.
add_library(file_faults MODULE crash/file_faults.cpp)
target_include_directories(file_faults PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(file_faults PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(file_faults PRIVATE -fno-sanitize=all)

add_library(weft_crash STATIC crash/sample_migrations.cpp crash/site.cpp crash/snapshot.cpp crash/soak.cpp)
target_link_libraries(weft_crash PUBLIC weft_test_support weft_store Boost::json PRIVATE PkgConfig::zlib)
add_dependencies(weft_crash file_faults)

add_executable(soak crash/main.cpp)
target_link_libraries(soak PRIVATE weft_crash)
add_dependencies(soak weft)

add_executable(migrate crash/migrate.cpp)
target_link_libraries(migrate PRIVATE weft_crash)

target_link_libraries(recovery_tests PRIVATE weft_crash)
add_dependencies(recovery_tests migrate)
