weft_room(reports USES parser store LIBRARIES Boost::headers Boost::json PkgConfig::icu-uc PkgConfig::re2)
