#include "web/pages/filter.hpp"

#include <fmt/format.h>
#include <unicode/bytestream.h>
#include <unicode/idna.h>

#include "core/domain.hpp"
#include "core/error.hpp"
#include "core/route.hpp"
#include "core/url.hpp"
#include "search/text/escapes.hpp"
#include "search/text/words.hpp"

namespace weft::web {
namespace {

std::string without_case_or_escapes(std::string_view text) {
  const bool plain = std::ranges::none_of(text, [](char c) { return c == '%' || (c & 0x80) != 0; });
  return plain ? ascii::lowered(text) : search::fold_case(search::unescaped(text));
}

std::string unicode_host(std::string_view host) {
  UErrorCode status = U_ZERO_ERROR;
  static const std::unique_ptr<const icu::IDNA> idna(
      icu::IDNA::createUTS46Instance(UIDNA_NONTRANSITIONAL_TO_UNICODE, status));
  std::string letters;
  icu::StringByteSink<std::string> sink(&letters);
  icu::IDNAInfo info;
  if (idna) idna->nameToUnicodeUTF8(host, sink, info, status);
  return letters;
}

size_t index_among(std::span<const std::string_view> names, std::string_view parameter,
                   const std::string& value) {
  const auto found = std::ranges::find(names, ascii::lowered(ascii::trim(value)));
  if (found == names.end())
    throw UsageError(fmt::format("{} is one of {}; not '{}'", parameter, fmt::join(names, ", "), value));
  return found - names.begin();
}

std::string canonical_domain(const std::string& name) {
  const std::optional<Url> url = Url::parse(fmt::format("http://{}", ascii::trim(name)));
  if (!url || url->view().target() != "/")
    throw UsageError(fmt::format("domain takes a name such as example.com, not '{}'", name));
  return std::string(without_trailing_dot(url->view().host()));
}

}  // namespace

Fate Fate::of(const Record& record) {
  if (record.kind == RecordKind::skipped) return {true, static_cast<uint8_t>(record.skipped.reason)};
  const uint16_t status = record.page.status;
  return {false, static_cast<uint8_t>(record.page.outcome), status < status_count ? status : uint16_t{0}};
}

std::string searchable_text(std::string_view url) {
  std::string text = without_case_or_escapes(url);
  const std::string_view host = UrlView(url).host();
  if (host.find("xn--") == std::string_view::npos) return text;
  const std::string spelled =
      std::string(url).replace(host.data() - url.data(), host.size(), unicode_host(host));
  return text + '\n' + without_case_or_escapes(spelled);
}

PageFilter::PageFilter(const Parameters& parameters) {
  try {
    for (const std::string& host : parameters.all("host")) selection_.add_host(host);
    for (const std::string& status : parameters.all("status")) selection_.add_status(status);
  } catch (const UsageError& error) {
    // The message names a flag of `weft export`, which is the parameter's name after two dashes.
    const std::string_view message = error.what();
    throw UsageError(std::string(message.substr(message.find_first_not_of('-'))));
  }
  for (const std::string& domain : parameters.all("domain")) domains_.push_back(canonical_domain(domain));
  if (!parameters.text("shard").empty()) shard_ = parameters.number("shard", 0);
  // A pasted URL may have a fragment, which a record has only if it is a route.
  const std::string typed = parameters.text("url");
  const std::string wanted =
      typed.starts_with('#') ? typed : std::string(without_route(typed)) + route_in(typed);
  text_ = without_case_or_escapes(ascii::trim(wanted));
  read_fates(parameters);
}

PageFilter PageFilter::of_site(const std::string& host) {
  PageFilter filter(Parameters(""));
  filter.site_ = host;
  return filter;
}

void PageFilter::read_fates(const Parameters& parameters) {
  std::vector<std::string_view> outcomes(outcome_names.begin(), outcome_names.end());
  outcomes.emplace_back("failed");
  const auto failures = std::bitset<256>()
                            .set()
                            .reset(static_cast<size_t>(Outcome::ok))
                            .reset(static_cast<size_t>(Outcome::redirect));
  for (const std::string& outcome : parameters.all("outcome")) {
    const size_t index = index_among(outcomes, "outcome", outcome);
    outcomes_ |= index < outcome_names.size() ? std::bitset<256>().set(index) : failures;
  }
  for (const std::string& reason : parameters.all("reason"))
    reasons_.set(index_among(skip_reason_names, "reason", reason));
  if (outcomes_.none() && reasons_.none()) outcomes_ = reasons_.set();

  if (const std::string kind = parameters.text("kind"); !kind.empty()) {
    constexpr auto kinds = std::to_array<std::string_view>({"fetched", "skipped"});
    (index_among(kinds, "kind", kind) == 0 ? reasons_ : outcomes_).reset();
  }

  Record sample;
  for (uint16_t& status = sample.page.status; status < status_count; ++status)
    statuses_[status] = selection_.takes_result(sample, 0);
}

bool PageFilter::takes_origin(size_t shard, std::string_view origin) const {
  const std::string_view host = without_trailing_dot(UrlView(origin).host());
  // Below a public suffix such as github.io, each name is a domain of its own.
  const auto holds_host = [&](const std::string& domain) {
    return is_within(host, domain) && registrable_domain(host) == registrable_domain(domain);
  };
  return shard_.value_or(shard) == shard && selection_.takes_url(origin) &&
         (site_.empty() || without_www(UrlView(origin).host()) == site_) &&
         (domains_.empty() || std::ranges::any_of(domains_, holds_host));
}

}  // namespace weft::web
