weft_room(cli USES engine rebuild reparse reports search synthetic verify wacz web LIBRARIES Boost::json CLI11::CLI11)

file(GLOB calls CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/commands commands/*.cpp)
list(TRANSFORM calls REPLACE "\\.cpp$" "_command()")
list(JOIN calls ", " calls)
configure_file(registry.cpp.in registry.cpp @ONLY)
target_sources(weft_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/registry.cpp)
if(WEFT_SANITIZE)
  target_compile_definitions(weft_cli PRIVATE WEFT_SANITIZED)
endif()

add_executable(weft main.cpp)
target_link_libraries(weft PRIVATE weft_cli weft_allocator)
set_target_properties(weft PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
