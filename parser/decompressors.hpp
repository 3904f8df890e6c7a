#pragma once

#include <string_view>

#include "core/buffer.hpp"

// Each appends what it can decode to `out`, and stops once that holds more than `max_bytes`.
namespace weft {

struct Decompressed {
  bool finished = false;    // The stream ended properly.
  size_t unread_bytes = 0;  // How much of the input was left over.
};

bool is_gzip(std::string_view bytes);
bool is_zlib(std::string_view bytes);
bool is_zstd(std::string_view bytes);

// Reads gzip members, a zlib stream or a bare deflate stream, telling them apart by the first bytes.
Decompressed decompress_deflate(std::string_view input, size_t max_bytes, Buffer& out);
Decompressed decompress_brotli(std::string_view input, size_t max_bytes, Buffer& out);
Decompressed decompress_zstd(std::string_view input, size_t max_bytes, Buffer& out);

}  // namespace weft
