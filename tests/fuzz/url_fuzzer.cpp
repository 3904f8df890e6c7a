// A reference, then optionally a NUL and the base to resolve it against.

#include <cassert>

#include "core/ascii.hpp"
#include "core/domain.hpp"
#include "core/url_resolver.hpp"

namespace weft {
namespace {

void check_canonical(const Url& url) {
  const UrlView view = url.view();
  assert(Url::parse(url.str()) == url);
  // Nothing in it can break a request line or a header.
  assert(std::all_of(url.str().begin(), url.str().end(),
                     [](char c) { return c > ' ' && c <= '~' && c != '#'; }));
  assert(!view.host().empty() && view.authority().find('@') == std::string_view::npos);
  assert(view.path().starts_with('/') && view.path().find("/../") == std::string_view::npos);
  assert(is_within(view.host(), registrable_domain(view.host())));
}

void check_resolving(const Url& base, std::string_view reference) {
  const auto url = base.resolve(reference);
  UrlResolver resolver;
  resolver.reset(base);
  Buffer out;
  const bool resolved = resolver.append(reference, out);
  assert(resolved == url.has_value() && out.view() == (url ? url->str() : ""));
  if (url) check_canonical(*url);
}

}  // namespace
}  // namespace weft

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace weft;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  static const Url usual_base = Url::parse("https://a.test/b/c/d?e").value();
  check_resolving(usual_base, input);
  std::string_view rest = input;
  const std::string_view reference = ascii::take_field(rest, '\0');
  if (const auto base = Url::parse(rest)) check_resolving(*base, reference);
  return 0;
}
