#include "parser/html/foreign_content.hpp"

namespace weft::html {

Namespace ForeignContent::start(const Token& tag, const Attributes& attributes, bool self_closing) {
  const Element element = tag.element;
  const bool html_only = element.is(trait::leaves_foreign) ||
                         (element.tag == Tag::font && attributes.has(Attribute::font_style));
  if (html_only) leave_foreign_elements();

  Namespace space = Namespace::html;
  if (!follows_html_rules(element.tag)) {
    space = open_.back().space;
  } else if (element.tag == Tag::svg || element.tag == Tag::math) {
    space = element.tag == Tag::svg ? Namespace::svg : Namespace::math;
  } else if (active() && element.is(trait::table_part)) {
    guessed_ = true;  // The tag may close a table cell around the svg or math element.
  }

  const bool foreign = space != Namespace::html;
  if (foreign ? !self_closing : active() && !element.is(trait::empty | trait::raw_text)) {
    const bool hidden = hides_text() || (foreign && hides_foreign_text(element.tag));
    open_.push_back({tag.data, element.tag, space, content_of(element.tag, space, attributes), hidden});
  }
  return space;
}

bool ForeignContent::end(const Token& tag) {
  const bool foreign = in_foreign_element();
  size_t size = open_.size();
  for (; size > 0 && (open_[size - 1].space != Namespace::html) == foreign; --size) {
    if (!ascii::iequals(open_[size - 1].name, tag.data)) continue;
    guessed_ |= !foreign && size != open_.size();
    open_.resize(size - 1);
    return foreign;
  }
  searched_in_vain_ += (open_.size() - size) * (1 + tag.data.size() / 16);
  end_unmatched(tag);
  return false;
}

void ForeignContent::end_unmatched(const Token& tag) {
  if (tag.element.tag == Tag::p || tag.element.tag == Tag::br) return leave_foreign_elements();
  // A stray "</path>" is common, and no HTML element around can have that name, unless it is a custom one.
  const bool custom = tag.data.find('-') != std::string_view::npos;
  if (in_foreign_element() && !custom && tag.element.is(trait::not_html | trait::unknown | trait::empty))
    return;
  guessed_ = true;
  if (in_foreign_element()) {
    leave_foreign_elements();
  } else if (tag.element.tag == Tag::svg || tag.element.tag == Tag::math) {
    open_.clear();
  }
}

const Limit* ForeignContent::limit() const {
  if (open_.size() > limits::foreign_depth.most) return &limits::foreign_depth;
  return searched_in_vain_ > limits::stray_end_tag_steps.most ? &limits::stray_end_tag_steps : nullptr;
}

// Decides whether an element's children are HTML again, as they are in the standard's "integration points".
ForeignContent::Holds ForeignContent::content_of(Tag tag, Namespace space, const Attributes& attributes) {
  if (space == Namespace::html) return Holds::html;
  if (space == Namespace::svg)
    return tag == Tag::foreign_object || tag == Tag::desc || tag == Tag::title ? Holds::html : Holds::foreign;
  if (tag == Tag::math_text) return Holds::math_text;
  const std::string_view encoding = attributes[Attribute::encoding];
  const bool is_html =
      ascii::iequals(encoding, "text/html") || ascii::iequals(encoding, "application/xhtml+xml");
  return tag == Tag::annotation_xml && is_html ? Holds::html : Holds::foreign;
}

bool ForeignContent::follows_html_rules(Tag tag) const {
  if (!active()) return true;
  const Open& current = open_.back();
  if (current.holds == Holds::math_text) return tag != Tag::math_glyph;
  return current.holds == Holds::html ||
         (current.space == Namespace::math && current.tag == Tag::annotation_xml && tag == Tag::svg);
}

void ForeignContent::leave_foreign_elements() {
  while (!in_html_content()) open_.pop_back();
}

}  // namespace weft::html
