#pragma once

#include <bit>

#include "parser/html/name_table.hpp"

namespace weft::html {

// The attributes that the extractor reads. Every other name is `other`.
// clang-format off
enum class Attribute : uint8_t {
  other, alt, aria_hidden, aria_label, as, background, charset, class_, colspan, confirmation, content, data,
  data_lazy_src, data_lazy_srcset, data_original, data_src, data_srcset, datetime, encoding, font_style,
  height, hidden, href, hreflang, http_equiv, id, imagesrcset, itemprop, lang, method, name, onclick, poster,
  property, rel, role, rowspan, shadowrootmode, src, srcdoc, srcset, start, style, test_id, title, type, width,
  xlink_href,
};
// clang-format on

inline constexpr auto attribute_names = [] {
  using enum Attribute;
  // clang-format off
  const auto rows = std::to_array<Named<Attribute>>({
      {"alt", alt}, {"background", background}, {"charset", charset}, {"color", font_style},
      {"content", content}, {"data", data},
      {"data-lazy-src", data_lazy_src}, {"data-lazy-srcset", data_lazy_srcset},
      {"data-original", data_original}, {"data-src", data_src}, {"data-srcset", data_srcset},
      {"encoding", encoding}, {"face", font_style}, {"height", height}, {"href", href},
      {"http-equiv", http_equiv}, {"itemprop", itemprop}, {"lang", lang}, {"name", name}, {"poster", poster},
      {"property", property}, {"rel", rel}, {"size", font_style}, {"src", src}, {"srcset", srcset},
      {"style", style}, {"title", title}, {"type", type}, {"width", width}, {"xlink:href", xlink_href},
      {"aria-label", aria_label}, {"hreflang", hreflang}, {"onclick", onclick}, {"shadowrootmode", shadowrootmode},
      {"data-method", method}, {"data-turbo-method", method},
      {"data-confirm", confirmation}, {"data-turbo-confirm", confirmation}, {"hx-confirm", confirmation},
      {"aria-hidden", aria_hidden}, {"class", class_}, {"colspan", colspan}, {"data-testid", test_id},
      {"datetime", datetime}, {"hidden", hidden}, {"id", id}, {"role", role}, {"rowspan", rowspan},
      {"start", start}, {"as", as}, {"imagesrcset", imagesrcset}, {"srcdoc", srcdoc},
  });
  // clang-format on
  return NameTable<Attribute, std::tuple_size_v<decltype(rows)>, 9>(rows, other);
}();

// The values that one element gives to the attributes above. It borrows their text.
class Attributes {
 public:
  bool has(Attribute name) const { return (present_ & bit(name)) != 0; }
  template <typename... Names>
  bool has_any(Names... names) const {
    return (present_ & (bit(names) | ...)) != 0;
  }
  template <typename... Names>
  bool has_only(Names... names) const {
    return (present_ & ~(bit(names) | ...)) == 0;
  }
  // Returns an empty view if the element lacks the attribute.
  std::string_view operator[](Attribute name) const {
    return has(name) ? values_[index(name)] : std::string_view();
  }

  // Of two attributes with one name, the first counts.
  void add(Attribute name, std::string_view value) {
    values_[index(has(name) ? Attribute::other : name)] = value;
    present_ |= bit(name);
  }
  void clear() { present_ = 0; }

  // Replaces each value by change(value).
  template <typename Change>
  void transform(Change change) {
    for (uint64_t left = present_ & ~bit(Attribute::other); left != 0; left &= left - 1) {
      std::string_view& value = values_[std::countr_zero(left)];
      value = change(value);
    }
  }

 private:
  static constexpr size_t index(Attribute name) { return static_cast<size_t>(name); }
  static constexpr uint64_t bit(Attribute name) { return uint64_t{1} << index(name); }

  uint64_t present_ = 0;
  std::array<std::string_view, static_cast<size_t>(Attribute::xlink_href) + 1> values_;
};

// Whether a template element with these attributes is a declarative shadow root, whose content a browser
// shows.
inline bool is_shadow_root(const Attributes& attributes) {
  const std::string_view mode = attributes[Attribute::shadowrootmode];
  return ascii::iequals(mode, "open") || ascii::iequals(mode, "closed");
}

}  // namespace weft::html
