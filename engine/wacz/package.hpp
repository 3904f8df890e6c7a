#pragma once

#include <boost/json/object.hpp>
#include <filesystem>
#include <vector>

#include "store/io/append_file.hpp"

namespace weft::wacz {

// "sha256:" and the digest in hexadecimal, as a WACZ file writes it.
std::string sha256_of(std::string_view bytes);

// A WACZ file in the making: a ZIP file with a manifest of all that it holds. Until finish(), everything is
// in a folder beside the file, which is removed in any case.
class Package {
 public:
  // A file that is made for the package. It is left out if nothing is written to it.
  class Part {
   public:
    Part(Package& package, std::string path);
    uint64_t size() const { return file_.size(); }
    void write(std::string_view bytes);
    void close();

   private:
    Package& package_;
    std::string path_;
    std::filesystem::path source_;
    AppendFile file_;
  };

  // Throws UsageError if `file` exists.
  explicit Package(std::filesystem::path file);
  Package(const Package&) = delete;
  ~Package();

  // Adds the first `bytes` of `source` under `path`. They must not change until finish().
  void add(std::string path, std::filesystem::path source, uint64_t bytes);
  // `about` has the manifest's optional fields.
  void finish(const boost::json::object& about);

 private:
  struct Entry {
    std::string path;
    std::filesystem::path source;
    uint64_t bytes = 0;
  };

  void add_manifest(const boost::json::object& about);
  void write_zip(const std::filesystem::path& file) const;

  std::filesystem::path file_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
};

}  // namespace weft::wacz
