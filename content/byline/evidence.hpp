#pragma once

#include <optional>

#include "content/byline/json_ld.hpp"
#include "content/byline/places.hpp"

namespace weft::content {

// What a byline is found from. The page's text is only searched if its metadata does not say.
class Evidence {
 public:
  explicit Evidence(const Layout& layout) : layout_(layout), linked_data_(read_linked_data(page().content)) {}

  const Page& page() const { return *layout_.page; }
  const LinkedData& linked_data() const { return linked_data_; }
  const std::vector<Place>& places() {
    if (!places_) places_ = find_places(layout_);
    return *places_;
  }

  const Layout& layout() const { return layout_; }

 private:
  const Layout& layout_;
  LinkedData linked_data_;
  std::optional<std::vector<Place>> places_;
};

std::string find_author(Evidence& evidence);
std::string find_published(Evidence& evidence);

}  // namespace weft::content
