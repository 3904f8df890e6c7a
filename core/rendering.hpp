#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/outcome.hpp"

namespace weft {

// What a browser has made of a page.
struct Rendering {
  // The final DOM as HTML in UTF-8. It is missing if the browser was not asked after all, or could not give
  // it.
  std::optional<std::string> dom;
  Outcome outcome = Outcome::ok;
  std::string error;
  std::string redirect_to;  // Where a script has sent the visitor, if anywhere.

  // Of the scripts and data that the page asked for and did not get, the one that is most likely to matter.
  struct Lack {
    enum class Cause : uint8_t {
      absent,     // The server answered 4xx.
      forbidden,  // One of the crawl's rules or limits kept it out.
      stalled,    // Its answer took so long that the page went on without it.
      failed,     // A later request may well succeed.
    };

    std::string description;
    Cause cause = Cause::absent;
    bool is_own = false;  // It was a GET to the page's own site.
  };
  std::optional<Lack> lack;

  std::shared_ptr<const void> trial;  // See render::Policy::Trial.
};

}  // namespace weft
