target_link_libraries(archive_tests PRIVATE PkgConfig::libzstd)
