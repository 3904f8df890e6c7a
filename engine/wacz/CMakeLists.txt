weft_room(wacz USES reparse LIBRARIES Boost::json OpenSSL::Crypto PkgConfig::libzip)
