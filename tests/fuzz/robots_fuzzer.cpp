// A path on the first line, and then the rest of a robots.txt whose first group is for everyone.

#include <cassert>

#include "core/ascii.hpp"
#include "core/text.hpp"
#include "core/url.hpp"
#include "parser/robots.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace weft;
  std::string_view input(reinterpret_cast<const char*>(data), size);
  assert(RobotsRules::parse(input, "weft").allows("/robots.txt"));

  const Url url = Url::parse("http://a.test/" + std::string(ascii::take_field(input, '\n'))).value();
  const std::string_view target = url.view().target();
  const RobotsRules rules = RobotsRules::parse("User-agent: *\nDisallow: /" + std::string(input), "weft");
  const RobotsVerdict verdict = rules.explain(target);
  assert(verdict.allowed == rules.allows(target));
  assert(verdict.allowed != verdict.rule.starts_with("Disallow: ") || verdict.line == 0);
  assert(to_valid_utf8(verdict.rule) == verdict.rule);
  assert(rules.crawl_delay().value_or(Duration()) >= Duration());

  const RobotsRules cached = RobotsRules::parse(rules.compact(), "another");
  assert(cached.explain(target).rule == verdict.rule);
  assert(cached.crawl_delay() == rules.crawl_delay());
  assert(cached.compact() == rules.compact());
  return 0;
}
