// ContentBuilder's last step, from references to URLs. It waits for the end of the page because a base
// element applies to the references before it too.

#include "core/route.hpp"
#include "core/url_parser.hpp"
#include "parser/html/content_builder.hpp"

namespace weft::html {
namespace {

// Whether a base element names a valid base that is not http or https, such as "file:///C:/site/" in a page
// that was saved from a browser.
bool has_other_scheme(std::string_view reference) {
  reference = ascii::trim(reference);
  const std::string scheme = ascii::lowered(take_scheme(reference));
  return !scheme.empty() && scheme != "http" && scheme != "https" && scheme != "data" &&
         scheme != "javascript";
}

// Drops the records that have no URL. Then numbers[n] is what became of the nth record, counting from 1, or 0
// if it was dropped.
template <typename Record>
void drop_without_url(std::vector<Record>& records, std::vector<uint32_t>& numbers) {
  numbers.assign(1, 0);
  uint32_t kept = 0;
  for (const Record& record : records) numbers.push_back(record.url.empty() ? 0 : ++kept);
  if (kept < records.size()) std::erase_if(records, [](const Record& record) { return record.url.empty(); });
}

}  // namespace

std::optional<Url> ContentBuilder::declared_base(const Url& url, const QueryEncoder& encoder) const {
  return page_.base ? url.resolve(*page_.base, encoder) : std::nullopt;
}

void ContentBuilder::resolve_urls(const Url& url, const QueryEncoder& encoder) {
  const std::optional<Url> declared = declared_base(url, encoder);
  const Url& base = declared ? *declared : url;
  page_.base_is_web = declared || !page_.base || !has_other_scheme(*page_.base);
  resolver_.reset(base, encoder);
  const size_t base_bytes = base.str().size();

  if (options_.whole_page) add_script_requisites(base);
  if (options_.link_details) note_written_references(base);
  if (!content_->canonical.empty()) content_->canonical = resolve(content_->canonical, base_bytes);
  for (Link& link : content_->links) {
    const std::string route =
        options_.routes && link.tag != LinkTag::link ? route_in(link.url) : std::string();
    link.url = resolve(link.url, base_bytes);
    if (!route.empty() && !link.url.empty()) link.url = keep(std::string(link.url) + route);
  }
  for (Image& image : content_->images) {
    // Every URL of one img stores these texts again.
    page_.url_bytes += image.alt.value_or("").size() + image.title.size();
    image.url = resolve(image.url, base_bytes);
  }
  for (Requisite& requisite : content_->requisites) requisite.url = resolve(requisite.url, base_bytes);
  for (Media& media : content_->media) media.url = resolve(media.url, base_bytes);
}

void ContentBuilder::drop_unresolved() {
  drop_without_url(content_->links, link_numbers_);
  drop_without_url(content_->images, image_numbers_);
  std::erase_if(content_->requisites, [](const Requisite& requisite) { return requisite.url.empty(); });
  std::erase_if(content_->media, [](const Media& media) { return media.url.empty(); });
  if (options_.link_details) renumber_link_notes();
}

// Returns an empty view if the result is not an http or https URL, or if the page's URLs have passed their
// size limit.
std::string_view ContentBuilder::resolve(std::string_view reference, size_t base_bytes) {
  page_.url_bytes += base_bytes + reference.size();
  if (page_.url_bytes > limits::url_bytes.most) {
    reach(limits::url_bytes);
    return {};
  }
  if (!page_.base_is_web && !Url::parse(reference)) return {};
  // Links within the page are the commonest, and can all share one URL.
  const bool is_base = reference.empty() || reference.front() == '#';
  if (is_base && !page_.base_url.empty()) return page_.base_url;
  url_.clear();
  const std::string_view url = resolver_.append(reference, url_) ? keep(url_.view()) : std::string_view();
  if (is_base) page_.base_url = url;
  return url;
}

}  // namespace weft::html
