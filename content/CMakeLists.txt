weft_room(content USES core
  LIBRARIES Boost::json PkgConfig::icu-i18n PkgConfig::icu-uc PkgConfig::libhwy PkgConfig::re2)

# Highway includes this again for every instruction set.
set_source_files_properties(classifier/forest.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
