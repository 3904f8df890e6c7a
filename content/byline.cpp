#include "content/byline.hpp"

#include "content/byline/evidence.hpp"

namespace weft {

Byline byline_of(const content::Layout& layout) {
  content::Evidence evidence(layout);
  return {find_author(evidence), find_published(evidence)};
}

}  // namespace weft
