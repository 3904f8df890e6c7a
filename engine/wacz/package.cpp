#include "engine/wacz/package.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/evp.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#include <boost/json/array.hpp>
#include <boost/json/serialize.hpp>

#include "core/error.hpp"
#include "store/io/file_window.hpp"

namespace weft::wacz {
namespace {

namespace fs = std::filesystem;

constexpr size_t piece_bytes = 1 << 20;
constexpr uint32_t deflate_level = 4;

class Sha256 {
 public:
  Sha256() {
    if (!context_ || EVP_DigestInit(context_.get(), EVP_sha256()) != 1) throw Error("can't use SHA-256");
  }
  void add(std::string_view bytes) { EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()); }
  std::string finish() {
    std::array<uint8_t, 32> digest{};
    EVP_DigestFinal(context_.get(), digest.data(), nullptr);
    return fmt::format("sha256:{:02x}", fmt::join(digest, ""));
  }

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

std::string sha256_of_file(const fs::path& file, uint64_t bytes) {
  Sha256 digest;
  FileWindow window(file, bytes);
  for (uint64_t offset = 0; offset < window.size();) {
    const std::string_view piece = window.from(offset, piece_bytes);
    digest.add(piece);
    offset += piece.size();
  }
  return digest.finish();
}

}  // namespace

std::string sha256_of(std::string_view bytes) {
  Sha256 digest;
  digest.add(bytes);
  return digest.finish();
}

Package::Part::Part(Package& package, std::string path)
    : package_(package),
      path_(std::move(path)),
      source_(package.folder_ / fs::path(path_).filename()),
      file_(source_, 0) {}

void Package::Part::write(std::string_view bytes) {
  file_.append(bytes);
  if (file_.buffered_bytes() >= piece_bytes) file_.flush();
}

void Package::Part::close() {
  file_.flush();
  if (size() > 0) package_.add(path_, source_, size());
}

Package::Package(fs::path file)
    : file_(std::move(file)), folder_(fmt::format("{}.{}.partial", file_.string(), getpid())) {
  refuse_overwrite(file_);
  if (mkdir(folder_.c_str(), 0700) != 0)
    throw Error(fmt::format("can't write {}: {}", file_.string(), std::generic_category().message(errno)));
}

Package::~Package() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void Package::add(std::string path, fs::path source, uint64_t bytes) {
  entries_.push_back({std::move(path), std::move(source), bytes});
}

void Package::finish(const boost::json::object& about) {
  add_manifest(about);
  const fs::path zip = folder_ / "package.zip";
  write_zip(zip);
  File(zip, O_RDONLY).sync();
  refuse_overwrite(file_);
  fs::rename(zip, file_);
}

void Package::add_manifest(const boost::json::object& about) {
  boost::json::array resources;
  for (const Entry& entry : entries_) {
    resources.push_back({{"name", fs::path(entry.path).filename().string()},
                         {"path", entry.path},
                         {"hash", sha256_of_file(entry.source, entry.bytes)},
                         {"bytes", entry.bytes}});
  }
  boost::json::object manifest{{"profile", "data-package"}, {"wacz_version", "1.1.1"}};
  manifest.insert(about.begin(), about.end());
  manifest["resources"] = std::move(resources);

  const auto add_json = [&](const char* path, const boost::json::object& fields) {
    const std::string text = boost::json::serialize(fields) + '\n';
    Part part(*this, path);
    part.write(text);
    part.close();
    return sha256_of(text);
  };
  add_json("datapackage-digest.json",
           {{"path", "datapackage.json"}, {"hash", add_json("datapackage.json", manifest)}});
}

// libzip reads the sources only as it closes the file, and turns to ZIP64 by itself.
void Package::write_zip(const fs::path& file) const {
  std::unique_ptr<zip_t, void (*)(zip_t*)> zip(zip_open(file.c_str(), ZIP_CREATE, nullptr), zip_discard);
  const auto check = [&](bool worked) {
    if (!worked)
      throw Error(fmt::format("can't write {}: {}", file_.string(),
                              zip ? zip_strerror(zip.get()) : "it can't be opened"));
  };
  check(zip != nullptr);
  for (const Entry& entry : entries_) {
    std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> source(
        zip_source_file(zip.get(), entry.source.c_str(), 0, static_cast<int64_t>(entry.bytes)),
        zip_source_free);
    check(source != nullptr);
    const int64_t index = zip_file_add(zip.get(), entry.path.c_str(), source.get(), ZIP_FL_ENC_UTF_8);
    check(index >= 0);
    std::ignore = source.release();  // The ZIP file owns it now.
    // Readers seek within the compressed files, so those must be stored as they are.
    const bool is_stored = entry.path.ends_with(".gz");
    check(zip_set_file_compression(zip.get(), index, is_stored ? ZIP_CM_STORE : ZIP_CM_DEFLATE,
                                   deflate_level) == 0);
  }
  check(zip_close(zip.get()) == 0);
  std::ignore = zip.release();
}

}  // namespace weft::wacz
