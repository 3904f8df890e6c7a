#include "parser/decompressors.hpp"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

#include <memory>
#include <span>

namespace weft {
namespace {

constexpr size_t min_step_bytes = 64 << 10;
constexpr size_t max_step_bytes = 1 << 30;  // zlib counts in 32 bits.

// Returns room that ends at most one byte past the limit. That byte shows that the limit was passed.
std::span<uint8_t> more_room(Buffer& out, size_t max_bytes) {
  const size_t wanted = std::clamp(out.size(), min_step_bytes, max_step_bytes);
  const size_t size = std::min(wanted - 1, max_bytes - out.size()) + 1;
  out.reserve(out.size() + size);
  return {reinterpret_cast<uint8_t*>(out.prepare(size)), size};
}

const uint8_t* bytes_of(std::string_view input) { return reinterpret_cast<const uint8_t*>(input.data()); }

template <typename T, typename Free>
std::unique_ptr<T, Free> owned(T* pointer, Free free) {
  if (pointer == nullptr) throw std::bad_alloc();
  return {pointer, free};
}

}  // namespace

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }
bool is_zstd(std::string_view bytes) { return bytes.starts_with("\x28\xB5\x2F\xFD"); }

// RFC 1950 2.2
bool is_zlib(std::string_view bytes) {
  const uint8_t* const head = bytes_of(bytes);
  return bytes.size() >= 2 && (head[0] & 0x8F) == Z_DEFLATED && (head[0] << 8 | head[1]) % 31 == 0;
}

Decompressed decompress_deflate(std::string_view input, size_t max_bytes, Buffer& out) {
  const bool gzip = is_gzip(input);
  const int format = gzip ? 16 + MAX_WBITS : is_zlib(input) ? MAX_WBITS : -MAX_WBITS;
  z_stream stream{};
  const auto guard = owned(inflateInit2(&stream, format) == Z_OK ? &stream : nullptr, inflateEnd);
  int status = Z_OK;
  while (status == Z_OK && out.size() <= max_bytes) {
    const auto room = more_room(out, max_bytes);
    stream.next_in = bytes_of(input);
    stream.avail_in = std::min(input.size(), max_step_bytes);
    stream.next_out = room.data();
    stream.avail_out = room.size();
    status = inflate(&stream, Z_NO_FLUSH);
    input.remove_prefix(stream.next_in - bytes_of(input));
    out.commit(room.size() - stream.avail_out);
    if (status == Z_STREAM_END && gzip && is_gzip(input)) status = inflateReset(&stream);
  }
  return {status == Z_STREAM_END, input.size()};
}

Decompressed decompress_brotli(std::string_view input, size_t max_bytes, Buffer& out) {
  const auto state =
      owned(BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), BrotliDecoderDestroyInstance);
  const uint8_t* next_in = bytes_of(input);
  size_t unread = input.size();
  BrotliDecoderResult status{};
  do {
    const auto room = more_room(out, max_bytes);
    uint8_t* next_out = room.data();
    size_t unwritten = room.size();
    status = BrotliDecoderDecompressStream(state.get(), &unread, &next_in, &unwritten, &next_out, nullptr);
    out.commit(room.size() - unwritten);
  } while (out.size() <= max_bytes &&
           (status == BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT ||
            (status == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT && BrotliDecoderHasMoreOutput(state.get()))));
  return {status == BROTLI_DECODER_RESULT_SUCCESS, unread};
}

Decompressed decompress_zstd(std::string_view input, size_t max_bytes, Buffer& out) {
  const auto context = owned(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer source{input.data(), input.size(), 0};
  Decompressed result{false, input.size()};
  while (out.size() <= max_bytes) {
    const auto room = more_room(out, max_bytes);
    ZSTD_outBuffer sink{room.data(), room.size(), 0};
    const size_t status = ZSTD_decompressStream(context.get(), &sink, &source);
    out.commit(sink.pos);
    // Bytes after a whole frame that are no frame themselves are ignored.
    if (ZSTD_isError(status) != 0) break;
    const std::string_view rest = input.substr(source.pos);
    result = {status == 0 && !is_zstd(rest), rest.size()};
    if (rest.empty() && (status == 0 || sink.pos < sink.size)) break;
  }
  return result;
}

}  // namespace weft
