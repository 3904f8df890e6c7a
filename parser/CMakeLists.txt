weft_room(parser USES content
  LIBRARIES Boost::json PkgConfig::expat PkgConfig::gumbo PkgConfig::icu-uc PkgConfig::libbrotlidec
            PkgConfig::libdeflate PkgConfig::libhwy PkgConfig::libzstd PkgConfig::md4c-html PkgConfig::re2
            PkgConfig::zlib)

# Highway includes each of these again for every instruction set.
set_source_files_properties(charset/utf8.cpp html/markup_index.cpp html/white_space.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
