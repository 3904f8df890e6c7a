weft_room(web USES reports search LIBRARIES Boost::json PkgConfig::icu-uc)

file(GLOB assets CONFIGURE_DEPENDS assets/*)
add_custom_command(OUTPUT assets.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=assets.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${assets} embed.cmake
  COMMENT "Embedding the web page")
target_sources(weft_web PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
target_compile_options(weft_web PRIVATE ${asio_options})
