#include "store/warc/gzip.hpp"

#include <libdeflate.h>

namespace weft::warc {

constexpr int gzip_level = 4;

Gzip::Gzip() : compressor_(libdeflate_alloc_compressor(gzip_level), libdeflate_free_compressor) {}

std::string_view Gzip::compress(std::string_view plain) {
  const size_t room = libdeflate_gzip_compress_bound(compressor_.get(), plain.size());
  char* const packed = packed_.prepare(room);
  return {packed, libdeflate_gzip_compress(compressor_.get(), plain.data(), plain.size(), packed, room)};
}

}  // namespace weft::warc
