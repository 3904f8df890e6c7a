#pragma once

#include "search/results.hpp"
#include "store/status.hpp"

namespace weft::web {

// The answer to /metrics, in the Prometheus text format, version 0.0.4.
std::string to_metrics(const CrawlStatus& status, const search::Coverage& index);

}  // namespace weft::web
