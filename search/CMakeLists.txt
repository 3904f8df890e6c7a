weft_room(search USES store LIBRARIES Boost::json PkgConfig::icu-i18n PkgConfig::icu-uc PkgConfig::sqlite3)
