#pragma once

#include "parser/html/attributes.hpp"
#include "parser/html/markup_index.hpp"

namespace weft::html {

// An attribute as the page spells it, without quotes.
struct RawAttribute {
  std::string_view name;
  std::string_view value;
};

// Splits a tag into attributes, by the HTML Standard's tokenizer states from the end of the tag's name to its
// ">".
class AttributeReader {
 public:
  AttributeReader(std::string_view page, const MarkupIndex& index, size_t at)
      : page_(page), name_ends_(index.name_ends), quotes_(index.quotes), at_(at) {}

  // Reads the next attribute. Returns false at the end of the tag or of the page.
  [[gnu::always_inline]] bool next(RawAttribute& attribute) {
    if (!skip_separators()) return false;
    const size_t name_end = name_ends_.next(at_ + 1, page_.size());
    attribute.name = slice(at_, name_end);
    if (name_end + 2 < page_.size() && std::memcmp(&page_[name_end], "=\"", 2) == 0) [[likely]] {
      const size_t value_end = quotes_.next(name_end + 2, page_.size());
      attribute.value = slice(name_end + 2, value_end);
      at_ = std::min(value_end + 1, page_.size());
    } else {
      const Value value = read_unusual_value(page_, name_end);
      attribute.value = value.text;
      at_ = value.end;
    }
    return true;
  }

  [[gnu::always_inline]] void read_into(Attributes& attributes) {
    attributes.clear();
    for (RawAttribute attribute; next(attribute);) {
      const bool padded = attribute.name.data() + 8 <= page_.data() + page_.size();
      attributes.add(
          padded ? attribute_names.find_padded(attribute.name) : attribute_names.find(attribute.name),
          attribute.value);
    }
  }

  // The offset of the tag's ">", or the page's size if it has none.
  size_t skip_to_end() {
    for (RawAttribute attribute; next(attribute);) {
    }
    return at_;
  }

  bool self_closing() {
    skip_to_end();
    return self_closing_;
  }

 private:
  struct Value {
    std::string_view text;
    size_t end;
  };

  // Reads every form but the usual name="value": single quotes, no quotes, spaces around "=", or no value.
  static Value read_unusual_value(std::string_view page, size_t name_end);

  std::string_view slice(size_t begin, size_t end) const { return {page_.data() + begin, end - begin}; }

  // Returns whether an attribute follows.
  [[gnu::always_inline]] bool skip_separators() {
    if (at_ + 1 < page_.size() && page_[at_] == ' ' && page_[at_ + 1] > '>') [[likely]] {
      ++at_;
      return true;
    }
    for (; at_ < page_.size() && page_[at_] != '>'; ++at_) {
      if (page_[at_] != '/' && !ascii::is_space(page_[at_])) return true;
      self_closing_ = page_.substr(at_).starts_with("/>");
    }
    return false;
  }

  std::string_view page_;
  Bitmap name_ends_;
  Bitmap quotes_;
  size_t at_;
  bool self_closing_ = false;
};

}  // namespace weft::html
