weft_room(store USES content
  LIBRARIES Boost::json OpenSSL::Crypto PkgConfig::libdeflate PkgConfig::libzstd PkgConfig::lmdb PkgConfig::re2
            PkgConfig::sqlite3 PkgConfig::zlib)
