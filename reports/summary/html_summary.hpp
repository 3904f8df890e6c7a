#pragma once

#include "reports/audit.hpp"

namespace weft::reports {

// The audit as one HTML document that needs no other file, runs no script and makes no request. Its size is
// bounded: a long section is cut, and says so.
std::string html_summary(const Audit& audit);

}  // namespace weft::reports
