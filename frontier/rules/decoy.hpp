#pragma once

#include "frontier/rules/crawl_rules.hpp"

// A decoy is a request for a page that can't exist. What a site answers to it lets a report recognise the
// site's not-found page, even where that comes with status 200.
namespace weft {

// The decoy that goes beside `page`, if that is a seed or leads into its origin. Otherwise the batch is
// empty.
LinkBatch decoy_beside(const Page& page, const CrawlRules& rules);

// Whether the record is the last word on a decoy, which a redirect that only adds a slash or a language is
// not. Its links are not followed.
bool is_answer_to_decoy(const Page& page);

}  // namespace weft
