#pragma once

#include <memory>

#include "core/buffer.hpp"
#include "store/record.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

// Records are compressed in blocks, each of which becomes one frame of the record log.
namespace weft {

struct Block {
  Buffer bytes;
  uint32_t records = 0;
};

// Each thread that makes records owns one, so that compression is spread over the cores.
class BlockBuilder {
 public:
  BlockBuilder();

  void add(const Page& page, RecordKind kind);
  void add(const Skipped& skipped);

  uint32_t records() const { return records_; }
  // Larger blocks compress little better, and make reading one record slower.
  bool full() const { return plain_.size() >= 256 << 10; }

  // Compresses what was added, and starts afresh.
  Block finish();

 private:
  template <typename Encode>
  void add_with_length(Encode encode);

  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)> compressor_;
  Buffer plain_;
  Buffer packed_;
  uint32_t records_ = 0;
};

// Throws wire::Malformed.
class BlockDecoder {
 public:
  BlockDecoder();

  void load(std::string_view block, RecordId first);

  RecordId end() const { return first_ + encoded_.size(); }
  bool holds(RecordId id) const { return id >= first_ && id < end(); }
  // Valid until the next call.
  const Record& record(RecordId id);

 private:
  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s*)> decompressor_;
  RecordId first_ = 0;
  Buffer plain_;
  std::vector<std::string_view> encoded_;
  Record record_;
  Buffer urls_;
};

}  // namespace weft
