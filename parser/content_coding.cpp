#include "parser/content_coding.hpp"

#include <libdeflate.h>

#include <array>
#include <optional>

#include "core/ascii.hpp"
#include "parser/decompressors.hpp"

namespace weft {
namespace {

using BodyState = DecodedBody::State;

constexpr size_t max_codings = 5;
constexpr size_t max_deflate_ratio = 1032;

enum class Coding { gzip, deflate, brotli, zstd };

// Servers send "none", "identity" and even "utf-8"; browsers ignore what they don't know.
std::optional<Coding> coding_named(std::string_view label) {
  if (ascii::iequals(label, "gzip") || ascii::iequals(label, "x-gzip")) return Coding::gzip;
  if (ascii::iequals(label, "deflate")) return Coding::deflate;
  if (ascii::iequals(label, "br")) return Coding::brotli;
  if (ascii::iequals(label, "zstd")) return Coding::zstd;
  return std::nullopt;
}

// Bytes look like text if their start has none of the MIME Sniffing Standard's "binary data bytes".
bool looks_like_text(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 512);
  return std::none_of(start.begin(), start.end(), [](char c) {
    return static_cast<unsigned char>(c) < ' ' && !ascii::is_space(c) && c != '\x1B';
  });
}

// Servers mislabel their bodies, so the magic bytes at the start count for more than Content-Encoding.
Decompressed decompress(std::string_view input, Coding label, size_t max_bytes, Buffer& out) {
  if (is_zstd(input)) return decompress_zstd(input, max_bytes, out);
  if (is_gzip(input) || label == Coding::deflate || (label == Coding::gzip && is_zlib(input)))
    return decompress_deflate(input, max_bytes, out);
  if (label == Coding::brotli) return decompress_brotli(input, max_bytes, out);
  return label == Coding::zstd ? decompress_zstd(input, max_bytes, out) : Decompressed{};
}

// The last four bytes of a gzip member give its decoded size (RFC 1952 2.3.1).
size_t stated_size(std::string_view gzip) {
  size_t size = 0;
  for (size_t i = 1; i <= std::min<size_t>(4, gzip.size()); ++i)
    size = size << 8 | static_cast<unsigned char>(gzip[gzip.size() - i]);
  return size;
}

}  // namespace

struct ContentDecoder::State {
  // The usual body, one whole gzip member, is decoded in a single call at three times zlib's speed.
  bool gunzip_whole(std::string_view input, size_t max_bytes, Buffer& out) const {
    const size_t size = stated_size(input);
    if (!is_gzip(input) || size == 0 || size > max_bytes || size / max_deflate_ratio > input.size())
      return false;
    size_t read = 0;
    const auto status = libdeflate_gzip_decompress_ex(libdeflate.get(), input.data(), input.size(),
                                                      out.prepare(size), size, &read, nullptr);
    if (status != LIBDEFLATE_SUCCESS || read != input.size()) return false;
    out.commit(size);
    return true;
  }

  DecodedBody undo(std::string_view input, Coding label, size_t max_bytes) {
    if (input.empty()) return {};
    Buffer& out = input.data() == buffers[0].data() ? buffers[1] : buffers[0];
    out.clear();
    if (gunzip_whole(input, max_bytes, out)) return {out.view()};
    const Decompressed result = decompress(input, label, max_bytes, out);
    if (out.size() > max_bytes) return {out.view().substr(0, max_bytes), BodyState::too_large};
    if ((!result.finished || result.unread_bytes != 0) && looks_like_text(input)) return {input};
    if (result.finished) return {out.view()};
    return {out.view(), out.empty() ? BodyState::undecodable : BodyState::damaged};
  }

  std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> libdeflate{
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
  std::array<Buffer, 2> buffers;  // Stacked codings decode from one into the other.
};

ContentDecoder::ContentDecoder() : state_(std::make_unique<State>()) {
  if (!state_->libdeflate) throw std::bad_alloc();
}

ContentDecoder::~ContentDecoder() = default;

DecodedBody ContentDecoder::decode(std::string_view body, std::string_view codings, size_t max_bytes) {
  if (body.empty()) return {};
  std::array<Coding, max_codings> applied{};
  size_t count = 0;
  while (!codings.empty()) {
    const auto coding = coding_named(ascii::trim(ascii::take_field(codings, ',')));
    if (coding && count == max_codings) return {{}, BodyState::undecodable};
    if (coding) applied[count++] = *coding;
  }
  DecodedBody result{body};
  while (count > 0) {
    const DecodedBody inner = state_->undo(result.bytes, applied[--count], max_bytes);
    const bool cut_by_limit = result.state == BodyState::too_large;
    result = {inner.bytes, cut_by_limit ? result.state : std::max(result.state, inner.state)};
  }
  if (result.bytes.size() > max_bytes) return {result.bytes.substr(0, max_bytes), BodyState::too_large};
  return result;
}

}  // namespace weft
