# cmake -DOUTPUT=FILE -P embed.cmake writes the source file that holds the assets.

file(GLOB assets ${CMAKE_CURRENT_LIST_DIR}/assets/*)
set(cases "")
foreach(asset ${assets})
  cmake_path(GET asset FILENAME name)
  file(READ ${asset} text)
  string(APPEND cases "  if (name == \"${name}\") return R\"weft_asset(${text})weft_asset\";\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"web/assets.hpp\"

std::optional<std::string_view> weft::web::find_asset(std::string_view name) {
${cases}  return std::nullopt;
}
")
