#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

// What one page may cost, and the words that report each limit. docs/html.md lists them.
namespace weft::html {

struct Limit {
  size_t most;
  std::string_view words;
};

namespace limits {

inline constexpr Limit page_bytes{256 << 20, "more than 256 MiB of HTML"};
inline constexpr Limit links{250'000, "more than 250,000 links"};
inline constexpr Limit images{100'000, "more than 100,000 images"};
inline constexpr Limit requisites{100'000, "more than 100,000 requisites"};
inline constexpr Limit media{100'000, "more than 100,000 media files"};
inline constexpr Limit ids{1'000'000, "more than 1,000,000 ids"};
inline constexpr Limit headings{100'000, "more than 100,000 headings"};
inline constexpr Limit meta{100'000, "more than 100,000 meta elements"};
inline constexpr Limit json_ld{100'000, "more than 100,000 JSON-LD blocks"};
inline constexpr Limit url_bytes{64 << 20, "more than 64 MiB of URLs"};
inline constexpr Limit foreign_depth{100'000, "SVG or MathML nested more than 100,000 deep"};
inline constexpr Limit stray_end_tag_steps{10'000'000, "too many stray end tags in deeply nested markup"};

// Past these, a page's outline gets no more detail. Its text is still whole, so they are not reported.
inline constexpr size_t outline_depth = 512;
inline constexpr size_t outline_events = 1'000'000;

inline constexpr Limit gumbo_depth{1000, "elements nested more than 1,000 deep, too deep for Gumbo"};
inline constexpr Limit gumbo_attributes{1000, "a tag with more than 1,000 attributes, too many for Gumbo"};
inline constexpr Limit gumbo_memory_bytes{256 << 20, "a tree of more than 256 MiB, too large for Gumbo"};
inline constexpr Limit gumbo_nanoseconds_a_byte{500, "markup that takes Gumbo too long"};
inline constexpr std::string_view gumbo_fault = "markup that Gumbo fails on";
inline constexpr std::chrono::milliseconds gumbo_grace{250};

}  // namespace limits
}  // namespace weft::html
