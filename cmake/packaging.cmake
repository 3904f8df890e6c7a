# What `cmake --install` installs, and the .deb that `cpack` makes of the same.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS weft)
install(DIRECTORY docs configs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES CHANGELOG.md README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

# Installs what `weft ARGS...` prints as the file `path`, under the data directory.
function(weft_install_printed path)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH directory)
  set(file ${PROJECT_BINARY_DIR}/printed/${name})
  add_custom_command(OUTPUT ${file} COMMAND weft ${ARGN} > ${file} DEPENDS weft)
  add_custom_target(printed_${name} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/${directory})
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/printed)
weft_install_printed(man/man1/weft.1 manual)
weft_install_printed(bash-completion/completions/weft completion bash)
weft_install_printed(zsh/vendor-completions/_weft completion zsh)
weft_install_printed(fish/vendor_completions.d/weft.fish completion fish)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
install(TARGETS weft_library EXPORT weft FILE_SET HEADERS)
install(EXPORT weft NAMESPACE weft:: FILE weft-config.cmake DESTINATION ${package_directory})
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/weft-config-version.cmake DESTINATION ${package_directory})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Weft project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Weft crawls web sites into a directory that can be exported, searched and\nreported on. This package holds the command and the C++ library.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "poppler-utils, chromium-headless-shell")  # For parser.pdf and render.mode.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)  # Which also has ldconfig run.
include(CPack)
