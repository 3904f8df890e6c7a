#include "frontier/rules/repeated_pages.hpp"

#include "core/url.hpp"
#include "frontier/rules/url_parts.hpp"

namespace weft {
namespace {

constexpr int same_page_weight = 3;
constexpr int same_menu_weight = 2;
constexpr int same_buckets_weight = 1;
constexpr int most_weight = 6;

std::string_view directory_of(std::string_view url) {
  return url.substr(0, url.rfind('/', url.find('?')) + 1);
}

// Trees such as /3f/a0/ and /1/2/ really do have the same names for a few levels.
bool is_bucket(std::string_view name) {
  return !name.empty() && (is_number(name) || (name.size() <= 2 && is_hex(name)));
}

uint32_t menu_of(const Page& page) {
  const std::string_view directory = directory_of(page.url);
  uint64_t digest = 0;
  for (const Link& link : page.content.links) {
    if (link.tag == LinkTag::link || !link.url.starts_with(directory)) continue;  // Every post has its feed/.
    const std::string_view below = link.url.substr(directory.size());
    if (const size_t slash = below.find('/'); slash != std::string_view::npos && slash < below.find('?'))
      digest = hash64(below, digest);
  }
  return static_cast<uint32_t>(digest);
}

int likeness(const RepeatedPages& before, std::string_view parent, const RepeatedPages& now,
             std::string_view url) {
  if (now.body == before.body && url.size() > parent.size()) return same_page_weight;

  const size_t above = directory_of(parent).size();
  const bool is_below = directory_of(url).size() > above && url.starts_with(directory_of(parent));
  if (now.menu == 0 || now.menu != before.menu || !is_below) return 0;
  std::string_view step = url.substr(above);
  return is_bucket(ascii::take_field(step, '/')) ? same_buckets_weight : same_menu_weight;
}

}  // namespace

RepeatedPages RepeatedPages::after(const Page& page, std::string_view parent) const {
  if (!page.content_hash) return {};
  RepeatedPages next{static_cast<uint32_t>(page.content_hash->low), menu_of(page)};
  if (const int added = likeness(*this, parent, next, page.url); added > 0)
    next.weight = static_cast<uint8_t>(std::min(weight + added, most_weight));
  return next;
}

bool RepeatedPages::is_trap(std::string_view url, std::string_view parent) const {
  if (weight < most_weight) return false;
  return std::ranges::count(url, '/') > std::ranges::count(parent, '/');
}

}  // namespace weft
