// Opens a crawl for writing with the sample migrations. It is a program so that tests can kill it.

#include <fmt/core.h>

#include "store/crawl_store.hpp"
#include "tests/crash/sample_migrations.hpp"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("Usage: migrate DIR\n", stderr);
    return 2;
  }
  try {
    const weft::CrawlDirectory directory(argv[1]);
    const weft::CrawlStore store(directory, directory.lock(), weft::test::sample_migrations());
  } catch (const weft::Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
