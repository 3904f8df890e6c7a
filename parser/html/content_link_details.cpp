// The part of ContentBuilder that records what link checks need.

#include <unordered_set>

#include "parser/html/content_builder.hpp"
#include "parser/malformed_link.hpp"

namespace weft::html {

void ContentBuilder::add_ids(Element element, const Attributes& attributes) {
  if (!options_.link_details) return;
  LinkDetails& details = content_->link_details;
  details.has_scripts |= element.tag == Tag::script;
  const auto add = [&](std::string_view target) {
    if (!target.empty() && has_room(details.ids, limits::ids)) details.ids.push_back(target);
  };
  add(attributes[Attribute::id]);
  if (element.tag == Tag::a) add(attributes[Attribute::name]);
}

// This runs while the content's URLs are still the references that the page wrote.
void ContentBuilder::note_written_references(const Url& base) {
  LinkDetails& details = content_->link_details;
  std::unordered_set<std::string_view> listed;  // Links and images can be requisites too.
  const auto check = [&](std::string_view written, std::string_view tag, std::string_view text) {
    const std::string_view problem = why_malformed(written, base);
    if (problem.empty()) return;
    written = ascii::trim(written);
    if (listed.insert(written).second || tag != "requisite")
      details.malformed.push_back({written, problem, tag, text});
  };
  for (uint32_t index = 0; index < content_->links.size(); ++index) {
    const Link& link = content_->links[index];
    check(link.url, weft::name(link.tag), link.text);
    const std::string_view written = ascii::trim(link.url);
    if (const size_t mark = written.find('#'); mark != npos && mark + 1 < written.size())
      details.fragments.push_back({index, written.substr(mark + 1)});
  }
  for (const Image& image : content_->images) check(image.url, "img", image.alt.value_or(""));
  for (const Media& media : content_->media) check(media.url, weft::name(media.tag), {});
  for (const Requisite& requisite : content_->requisites) {
    if (!requisite.is_guess) check(requisite.url, "requisite", {});
  }
}

// Follows the links to their new places, once those without a URL have been dropped.
void ContentBuilder::renumber_link_notes() {
  for (auto* notes : {&content_->link_details.fragments, &content_->link_details.languages}) {
    std::erase_if(*notes, [&](const LinkNote& note) { return link_numbers_[note.link + 1] == 0; });
    for (LinkNote& note : *notes) note.link = link_numbers_[note.link + 1] - 1;
  }
}

}  // namespace weft::html
