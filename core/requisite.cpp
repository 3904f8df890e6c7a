#include "core/requisite.hpp"

#include "core/route.hpp"
#include "core/special_urls.hpp"
#include "core/wire.hpp"

namespace weft {

std::string Embedding::encode() const {
  if (nesting == 0) return {};
  Buffer out;
  wire::put_number(out, nesting);
  wire::put_number(out, static_cast<uint64_t>(destination));
  wire::put_text(out, referrer);
  wire::put_text(out, import_map);
  wire::put_number(out, is_in_outside_frame ? 1 : 0);
  return std::string(out.view());
}

Embedding Embedding::decode(std::string_view stored) {
  if (stored.empty()) return {};
  wire::Reader in(stored);
  return {in.below<uint8_t>(UINT8_MAX + 1), in.below<Destination>(destinations), std::string(in.text()),
          std::string(in.text()), in.number() != 0};
}

std::string_view accept_header(Destination destination) {
  switch (destination) {
    case Destination::frame: return "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8";
    case Destination::image: return "image/png,image/svg+xml,image/*;q=0.8,*/*;q=0.5";
    case Destination::style: return "text/css,*/*;q=0.1";
    case Destination::script:
    case Destination::manifest:
    case Destination::other: break;
  }
  return "*/*";
}

// Referrer Policy 8.3. A folder is like a file: URL, which is never a referrer.
std::string referer_header(UrlView referrer, UrlView target) {
  constexpr size_t longest_bytes = 4096;
  if (is_folder_host(referrer.host()) || (referrer.secure() && !target.secure())) return {};
  const std::string_view whole = without_route(referrer.str());
  if (referrer.origin() == target.origin() && whole.size() <= longest_bytes) return std::string(whole);
  return std::string(referrer.origin()) + '/';
}

}  // namespace weft
