#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/time.hpp"

namespace weft::config {

// "100000", "100_000" or "1e5"
std::optional<uint64_t> parse_count(std::string_view text);

// "512", "64KiB", "1.5 GB". A kB is 1,000 bytes; a KiB, or K, is 1,024.
std::optional<uint64_t> parse_size(std::string_view text);

// These write a value in the largest unit that keeps it exact.
std::string write_size(uint64_t bytes);
std::string write_duration(Duration duration);

}  // namespace weft::config
