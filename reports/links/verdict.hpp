#pragma once

#include "reports/responses.hpp"
#include "reports/site_survey.hpp"

namespace weft::reports {

enum class LinkState : uint8_t { sound, broken, unchecked };

struct Verdict {
  LinkState state = LinkState::sound;
  std::string_view reason;  // An outcome's name, a skip reason's, or one of those in docs/reports.md.
  std::string detail;       // In words. It may be empty if the reason and the status say it all.
};

// What a visitor who follows a link meets at the end of its redirects, as far as the crawl can tell.
Verdict judge_link(const RedirectChain& chain, const SiteSurvey& survey);

// The same for the fragment of a link that is otherwise sound.
Verdict judge_fragment(std::string_view fragment, const RedirectChain& chain, Responses& responses);

// "404 Not Found"
std::string status_words(uint16_t status);

}  // namespace weft::reports
