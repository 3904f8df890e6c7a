#include "parser/html/outline_tag_cache.hpp"

namespace weft::html {
namespace {

// The texts of replaced entries are not freed one by one, so the cache starts afresh after this many bytes.
constexpr size_t most_added_bytes = 1 << 20;

}  // namespace

const OutlineTag& OutlineTagCache::add(std::string_view source, Element element, std::string_view name,
                                       const Attributes& attributes) {
  if (added_bytes_ > most_added_bytes) {
    for (Entry& entry : entries_) entry.head = {};
    texts_.clear();
    added_bytes_ = 0;
  }
  added_bytes_ += source.size();
  content::NodeFacts facts = outline_facts(element, name, attributes, 0, texts_);
  facts.names = texts_.copy(facts.names);
  facts.value = texts_.copy(facts.value);
  const Head head = head_of(source);
  Entry& entry = entries_[slot_of(head, source)];
  entry = {head, OutlineTag(element, facts),
           texts_.copy(source.substr(std::min(source.size(), sizeof head)))};
  return entry.tag;
}

}  // namespace weft::html
