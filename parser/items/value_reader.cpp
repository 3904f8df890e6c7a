#include "parser/items/value_reader.hpp"

#include "core/ascii.hpp"
#include "core/percent.hpp"
#include "parser/items/outer_html.hpp"
#include "parser/select/gumbo_nodes.hpp"

namespace weft::items {
namespace {

using selectors::Element;
using selectors::ElementId;
using selectors::Ending;

// A Url has no fragment, so the reference's own is put back, encoded as the URL Standard says.
void append_fragment(std::string_view reference, std::string& url) {
  for (const char c : reference.substr(std::min(reference.find('#'), reference.size()))) {
    if (c == '\t' || c == '\n' || c == '\r') continue;
    if (fragment_encode_set.contains(c)) {
      url.append(percent_escape(c).data(), 3);
    } else {
      url += c;
    }
  }
}

}  // namespace

void ValueReader::begin_page(const Url& url, QueryEncoder encoder) {
  encoder_ = std::move(encoder);
  base_ = url;
  for (ElementId id = 0; id < document_.size(); ++id) {
    if (!document_[id].is("base") || !document_[id].has("href")) continue;
    base_ = url.resolve(*document_[id].attribute("href"), encoder_).value_or(url);
    return;
  }
}

ValueReader::Value ValueReader::read(const selectors::Match& match) {
  const Element& element = document_[match.element];
  switch (match.ending->kind) {
    case Ending::Kind::text: return {document_.text(match.element)};
    case Ending::Kind::attribute: return attribute(element, match.ending->attribute);
    case Ending::Kind::markdown: return markdown(element);
    case Ending::Kind::html: break;
  }
  written_.clear();
  append_outer_html(element, written_);
  return {written_};
}

// A reference that is not an http or https URL, such as a mailto: link, stays as it is written. So does an
// empty `src`, which stands for no image and not for the page.
ValueReader::Value ValueReader::attribute(const Element& element, std::string_view name) {
  const std::string_view value = element.attribute(name).value_or("");
  size_t steps = selectors::attributes_of(*element.node).size();
  if (name != "href" && name != "src") return {value, steps};
  steps += value.size() + base_->str().size();
  const std::string_view reference = ascii::trim(value);
  const std::optional<Url> url = base_->resolve(reference, encoder_);
  if (!url || (reference.empty() && name == "src")) return {reference, steps};
  written_ = url->str();
  append_fragment(reference, written_);
  return {written_, steps};
}

// Some elements mean nothing without those around them. A row gets a table, and code in a `pre` keeps it. A
// cell, a list item or a span gives only what it holds. The user has asked for this element, so it is read
// even if the page hides it, as it may hide a tab.
void ValueReader::write_html_to_convert(const Element& element) {
  const auto is_any_of = [&](std::string_view names) {
    return element.is_html && ascii::has_token(names, element.name);
  };
  written_ = "<base href=\"";
  append_attribute_value(base_->str(), written_);
  written_ += "\">";
  if (is_any_of("tr thead tbody tfoot")) written_ += "<table>";
  if (element.is("code") && document_[element.parent].is("pre")) written_ += "<pre>";
  append_outer_html(element, written_,
                    is_any_of("td th caption li dt dd span") ? OwnTags::none : OwnTags::unhidden);
}

ValueReader::Value ValueReader::markdown(const Element& element) {
  write_html_to_convert(element);
  if (!parser_) parser_.emplace(ParseOptions());
  converted_.url = base_->str();
  const ParseReport report = parser_->parse_converted(written_, *base_, converted_.content);
  main_content_.read(converted_);
  return {ascii::trim(main_content_.markdown()), written_.size(), report.limit};
}

}  // namespace weft::items
