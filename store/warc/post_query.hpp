#pragma once

#include "store/warc/http_message.hpp"

namespace weft::warc {

// A request's body as the query by which pywb and ReplayWeb.page tell apart the POSTs to one URL. It is valid
// UTF-8, and at most 4,096 bytes, since pywb compares no more.
std::string post_query(const HttpMessage& request);

}  // namespace weft::warc
