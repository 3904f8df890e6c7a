#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// A gzip body costs little more than a copy if most of it was compressed beforehand: deflate blocks that end
// on a byte boundary and refer to nothing before them can be joined in any order.
namespace weft::synthetic {

// A piece of text that is prepared once, compressed if need be, and then copied into many bodies.
struct Splice {
  Splice(std::string text, bool gzip);

  std::string bytes;
  size_t text_size;
  uint32_t crc = 0;
};

class SplicedBody {
 public:
  // Appends to `out`. Splices must have been made with the same `gzip`.
  SplicedBody(std::string& out, bool gzip);

  void add(const Splice& splice);
  void add(std::string_view text);  // Adds the text without compressing it.
  void finish();

 private:
  void add_little_endian(uint64_t value, int bytes);

  std::string& out_;
  bool gzip_;
  uint64_t text_size_ = 0;
  uint64_t crc_ = 0;
};

}  // namespace weft::synthetic
