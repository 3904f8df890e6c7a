weft_room(render USES frontier LIBRARIES Boost::json)

# Each script becomes a string literal in NAME.inc.
foreach(name page_probe page_setup)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.js)
  file(READ ${name}.js script)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT [[R"weft_script(@script@)weft_script"]] @ONLY)
endforeach()
target_include_directories(weft_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
