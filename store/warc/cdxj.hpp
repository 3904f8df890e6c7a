#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "store/warc/member.hpp"

// The index that replay tools search: a line for each capture, "KEY TIMESTAMP {JSON}", in byte order.
namespace weft::warc::cdxj {

inline constexpr std::string_view revisit_mime = "warc/revisit";

// What a line says of a capture, apart from where it lies.
struct Summary {
  std::string url;
  std::string date;  // In RFC 3339 form.
  std::string mime;
  uint64_t status = 0;
  std::string digest;
  std::optional<std::string> post_query;  // It is set if the request was a POST.

  // `member` is a response or a revisit.
  static Summary of(const Member& member);
  // Takes in the block of the capture's request record.
  void add_request(std::string_view block);

  // The URL that replay tools look up, which for a POST includes its body.
  std::string lookup_url() const;
};

enum class Precision : uint8_t { seconds, milliseconds };

std::string begin_line(const Summary& capture, Precision precision = Precision::seconds);
std::string end_line(uint64_t offset, uint64_t length, std::string_view file_name);

std::string sorted(std::string_view lines);

// A line as it was read, which it borrows. The summary has no date.
struct Entry : Summary {
  std::string_view line;
  uint64_t offset = 0;
  uint64_t length = 0;
};

// Takes a line without its end.
std::optional<Entry> parse(std::string_view line);
// Whether the line is the one that was written for this member.
bool describes(const Entry& entry, const Member& member, std::string_view file_name);

}  // namespace weft::warc::cdxj
