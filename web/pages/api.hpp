#pragma once

#include "web/http_server.hpp"
#include "web/pages/list.hpp"

namespace weft::web {

// The answers to /api/pages and /api/pages.csv. The list must outlive the download.
HttpResponse pages_json(PageList& list, const Parameters& parameters);
HttpResponse pages_csv(PageList& list, const Parameters& parameters);

}  // namespace weft::web
