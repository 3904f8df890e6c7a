#pragma once

#include <deque>

#include "core/records.hpp"

namespace weft {

// Finds what style sheets, scripts and web app manifests name in their turn. Each thread owns one.
class RequisiteFinder {
 public:
  // Without `reads_scripts`, it reads only style sheets.
  explicit RequisiteFinder(bool reads_scripts) : reads_scripts_(reads_scripts) {}

  // Adds to the page's requisites, which then borrow from this finder until the next call. Returns false if
  // there were too many to keep.
  bool read(std::string_view body, const Url& url, Page& page);

 private:
  void read_script(std::string_view body, const Url& url, std::string_view import_map);
  void read_manifest(std::string_view body, const Url& url);
  void add(const std::optional<Url>& url, Destination destination, bool is_guess = false);
  bool is_full() const;

  const bool reads_scripts_;
  std::vector<Requisite>* found_ = nullptr;
  std::deque<std::string> urls_;
  size_t url_bytes_ = 0;
};

}  // namespace weft
