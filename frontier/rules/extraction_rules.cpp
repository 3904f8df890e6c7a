#include "frontier/rules/extraction_rules.hpp"

namespace weft {
namespace {

// Files have no rules to vary, so one digest says that they are read. It is even, and that of items is odd.
constexpr uint32_t file_is_read = 2;

uint32_t digest_of(RenderMode mode) { return static_cast<uint32_t>(mode) << 2; }

uint32_t digest_of_items(const std::vector<Item>& items) {
  uint64_t digest = 0;
  for (const Item& item : items) {
    for (const ItemField& field : item.fields) {
      digest = hash64(field.name, hash64(item.rule, digest));
      for (const std::string_view value : field.values) digest = hash64(value, digest);
    }
  }
  return static_cast<uint32_t>(digest);
}

}  // namespace

uint32_t digest_of_item_rules(const std::vector<ItemSettings>& rules) {
  uint64_t digest = 0;
  for (const ItemSettings& rule : rules) {
    digest = hash64(rule.each, hash64(rule.name, digest));
    for (const std::string& pattern : rule.urls) digest = hash64(pattern, digest);
    for (const ItemFieldSettings& field : rule.fields)
      digest = hash64(field.selector, hash64(field.name, digest + (field.is_list ? 1 : 2)));
  }
  return rules.empty() ? 0 : static_cast<uint32_t>(digest) | 1;
}

ExtractionRules::ExtractionRules(const Settings& settings, const Scope& scope)
    : settings_(settings),
      scope_(scope),
      items_(settings.items),
      items_digest_(digest_of_item_rules(settings.items)) {}

bool ExtractionRules::is_subject(std::string_view url, Purpose purpose, BodyKind kind) const {
  if (purpose == Purpose::requisite) return kind != BodyKind::text && scope_.covers(UrlView(url));
  return purpose == Purpose::page || purpose == Purpose::domain_root;
}

uint32_t ExtractionRules::digest_for(std::string_view url, Purpose purpose, BodyKind kind) const {
  if (!is_subject(url, purpose, kind)) return 0;
  switch (kind) {
    case BodyKind::markup:
      return (items_digest_ != 0 && items_.wants(url) ? items_digest_ : 0) ^ digest_of(settings_.render.mode);
    case BodyKind::text: return settings_.store.text ? file_is_read : 0;
    case BodyKind::markdown: return file_is_read;  // It has links, even if its text is not stored.
    case BodyKind::pdf: return settings_.parser.pdf ? file_is_read : 0;
    case BodyKind::other: break;
  }
  return 0;
}

Extraction ExtractionRules::extraction_of(const Page& page) const {
  if (page.status / 100 != 2) return {};
  return {digest_for(page.url, page.purpose, body_kind(page.content_type, page.url)),
          digest_of_items(page.content.items)};
}

}  // namespace weft
