#pragma once

#include <memory>

#include "core/buffer.hpp"

struct libdeflate_compressor;

namespace weft::warc {

// Makes gzip members, which can be joined into one file and still be read apart.
class Gzip {
 public:
  Gzip();

  // The result lasts until the next call.
  std::string_view compress(std::string_view plain);

 private:
  std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor_;
  Buffer packed_;
};

}  // namespace weft::warc
