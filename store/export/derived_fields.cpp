#include "store/export/derived_fields.hpp"

#include <utility>

namespace weft {

void DerivedFields::turn_to(const Page& page) {
  page_ = &page;
  byline_.reset();
  has_main_content_ = false;
}

const Byline& DerivedFields::byline() {
  return byline_ ? *byline_ : byline_.emplace(main_content().byline());
}

MainContent& DerivedFields::main_content() {
  if (!std::exchange(has_main_content_, true)) main_content_.read(*page_, templates_);
  return main_content_;
}

}  // namespace weft
