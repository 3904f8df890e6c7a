#include "store/log/frame_log.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cassert>

#include "core/hash.hpp"
#include "core/wire.hpp"
#include "store/log/frame_header.hpp"

namespace weft {
namespace {

constexpr size_t first_read_bytes = 1024;  // Most queue frames fit.
constexpr size_t write_buffer_bytes = 512 << 10;
constexpr size_t max_open_segments = 8;

}  // namespace

std::filesystem::path FrameReader::file_of(LogPosition position) const {
  return directory_ / fmt::format("{:06}.log", position >> 32);
}

void FrameReader::check_lengths(LogPosition end) const {
  for (LogPosition start = 0; start < end; start += LogPosition{1} << 32) {
    const File file(file_of(start), O_RDONLY);
    if (file.size() < std::min(end - start, segment_bytes)) throw_damaged(file.path(), "it is cut short");
  }
}

const File& FrameReader::segment(LogPosition position) {
  if (const auto found = open_.find(position >> 32); found != open_.end()) return found->second;
  if (open_.size() == max_open_segments) open_.erase(open_.begin());
  return open_.emplace(position >> 32, File(file_of(position), O_RDONLY)).first->second;
}

Frame FrameReader::read(LogPosition position, bool is_block) {
  const File& file = segment(position);
  const uint64_t offset = offset_of(position);
  const auto cut = [&] {
    throw_damaged(file.path(), fmt::format("the frame at byte {} is cut short", offset));
  };
  const auto altered = [&] {
    throw_damaged(file.path(), fmt::format("the frame at byte {} fails its checksum", offset));
  };

  bytes_.clear();
  bytes_.commit(file.read_at(offset, bytes_.prepare(first_read_bytes), first_read_bytes));
  if (bytes_.size() < FrameHeader::bytes) cut();
  const FrameHeader header = FrameHeader::read(bytes_.view());
  const size_t length = header.length;
  if (FrameHeader::bytes + length > bytes_.size()) {
    const bool ends_at_once = bytes_.size() < FrameHeader::bytes_examined;
    if (!ends_at_once && (!header.is_plausible || (is_block && !header.is_block))) altered();
    if (offset + FrameHeader::bytes + length > file.size()) cut();
    const size_t missing = FrameHeader::bytes + length - bytes_.size();
    bytes_.commit(file.read_at(offset + bytes_.size(), bytes_.prepare(missing), missing));
  }
  const std::string_view payload = bytes_.view().substr(FrameHeader::bytes, length);
  if (hash64(payload, position) != header.checksum) altered();
  return {payload, position_after(position, length)};
}

FrameLog::FrameLog(const std::filesystem::path& directory, LogPosition committed_end)
    : reader_(directory), segment_(committed_end >> 32), was_continued_(committed_end != 0) {
  if (committed_end == 0) make_directory(directory);
  reader_.check_lengths(committed_end);
  tail_.emplace(reader_.file_of(committed_end), offset_of(committed_end));
  for (uint64_t later = segment_ + 1; remove_file(reader_.file_of(later << 32));) ++later;
}

LogPosition FrameLog::append(std::string_view payload) {
  assert(payload.size() < segment_bytes);
  const LogPosition position = end();
  tail_->append(wire::bytes_of(static_cast<uint32_t>(payload.size())));
  // The position seeds the checksum, so a frame that is intact but in the wrong place fails it too.
  tail_->append(wire::bytes_of(hash64(payload, position)));
  tail_->append(payload);
  if (tail_->size() >= segment_bytes) {
    tail_->sync();
    tail_.emplace(reader_.file_of(++segment_ << 32), 0);
  } else if (tail_->buffered_bytes() >= write_buffer_bytes) {
    tail_->flush_in_background();
  }
  return position;
}

Frame FrameLog::read(LogPosition position) {
  wire::Reader buffered(position >> 32 == segment_ ? tail_->buffered_from(offset_of(position)) : "");
  if (buffered.done()) return reader_.read(position);
  const size_t length = buffered.fixed<uint32_t>();
  buffered.fixed<uint64_t>();
  return {buffered.bytes(length), position_after(position, length)};
}

}  // namespace weft
