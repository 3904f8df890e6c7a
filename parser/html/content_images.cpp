// The part of ContentBuilder that records images.

#include <span>

#include "parser/html/content_builder.hpp"
#include "parser/html/microsyntax.hpp"

namespace weft::html {

using enum Attribute;

// Every URL of an img element, or of the source elements before it, becomes an image record. All of them take
// their alt, title and size from the img.
void ContentBuilder::add_img(const Attributes& attributes) {
  const size_t first = content_->images.size() - std::exchange(page_.picture_sources, 0);
  const size_t first_own = content_->images.size();
  for (const Attribute source : {src, data_src, data_lazy_src, data_original})
    add_image(attributes[source], first);
  // The outline shows the last of those, since src is a placeholder when a script is to replace it.
  const size_t shown = content_->images.size() > first_own ? content_->images.size() - 1 : first;
  add_srcsets(attributes, first);
  if (shown < content_->images.size()) page_.new_record = static_cast<uint32_t>(shown + 1);

  Image described{.title = collapsed(attributes[title]),
                  .width = parse_pixels(attributes[width]),
                  .height = parse_pixels(attributes[height])};
  if (attributes.has(alt)) described.alt = collapsed(attributes[alt]);
  for (Image& image : std::span(content_->images).subspan(first)) {
    described.url = image.url;
    image = described;
  }
}

void ContentBuilder::add_picture_source(const Attributes& attributes) {
  const size_t first = content_->images.size() - page_.picture_sources;
  add_srcsets(attributes, first);
  page_.picture_sources = content_->images.size() - first;
}

void ContentBuilder::add_srcsets(const Attributes& attributes, size_t first_image) {
  for (const Attribute source : {srcset, data_srcset, data_lazy_srcset}) {
    for (std::string_view rest = attributes[source]; !rest.empty();)
      add_image(take_srcset_url(rest), first_image);
  }
}

// Leaves out a reference that the same picture has just given.
void ContentBuilder::add_image(std::string_view reference, size_t first_image) {
  constexpr size_t most_compared = 32;
  reference = ascii::trim(reference);
  if (reference.empty() || ascii::istarts_with(reference, "data:")) return;
  std::vector<Image>& images = content_->images;
  const auto recent = std::span(images).last(std::min(images.size() - first_image, most_compared));
  if (std::any_of(recent.begin(), recent.end(), [&](const Image& image) { return image.url == reference; }))
    return;
  if (has_room(images, limits::images)) images.push_back({.url = reference});
  add_requisite(reference, Destination::image);
}

}  // namespace weft::html
