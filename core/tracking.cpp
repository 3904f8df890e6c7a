#include "core/tracking.hpp"

#include "core/ascii.hpp"

namespace weft {
namespace {

// Names that a site might also use for content, such as "ref" and "source", are left out.
bool is_tracking_parameter(std::string_view name) {
  return ascii::istarts_with(name, "utm_") || ascii::istarts_with(name, "mtm_") ||
         ascii::has_token(
             "_ga _gl _hsenc _hsmi __hsfp __hssc __hstc dclid fbclid gad_source gbraid gclid gclsrc igshid "
             "li_fat_id mc_cid mc_eid mkt_tok msclkid pk_campaign pk_kwd pk_medium pk_source srsltid ttclid "
             "twclid wbraid yclid",
             name);
}

}  // namespace

std::optional<std::string> without_tracking(std::string_view url) {
  const size_t mark = url.find('?');
  if (mark == npos) return std::nullopt;
  if (const size_t route = url.find('#', mark); route != npos) {
    const auto clean = without_tracking(url.substr(0, route));
    return clean ? std::optional(*clean + std::string(url.substr(route))) : std::nullopt;
  }
  std::string kept(url.substr(0, mark));
  bool has_tracking = false;
  for (std::string_view rest = url.substr(mark + 1); !rest.empty();) {
    const std::string_view parameter = ascii::take_field(rest, '&');
    if (is_tracking_parameter(parameter.substr(0, parameter.find('=')))) {
      has_tracking = true;
    } else if (!parameter.empty()) {
      kept.append(kept.size() == mark ? "?" : "&").append(parameter);
    }
  }
  return has_tracking ? std::optional(std::move(kept)) : std::nullopt;
}

}  // namespace weft
